base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
  sed -i.old s/SessionStart/Stop/ .codex/hooks.json
findings:
  - ~/.codex/hooks.json error does not register the hook for SessionStart
