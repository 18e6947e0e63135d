base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
