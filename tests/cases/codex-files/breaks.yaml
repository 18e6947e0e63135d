base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
  rm -r .codex/skills && chmod 666 .codex/hooks.json
findings:
  - ~/.codex/hooks.json error can be changed by everybody
  - ~/.codex/skills error is missing
