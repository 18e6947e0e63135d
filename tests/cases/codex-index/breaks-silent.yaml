base: installed
shell: |
  .claude/memvet/memvet install --python="$PYTHON" --scheduler=none --agent=claude,codex
  echo '#!/bin/sh' > .claude/memvet/print-index
findings:
  - "~/.claude/memvet/print-index error does not print the index (status 0: no output)"
