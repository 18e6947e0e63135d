base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
  echo 'Be brief.' > .codex/AGENTS.override.md
findings:
  - ~/.codex/AGENTS.override.md error has no `## Memory system v2` section
