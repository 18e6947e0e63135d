base: installed
shell: |
  printf '#!/bin/sh\nexec my-python -m memvet weekly 2>/dev/null\n' > .claude/skills/memory-lint/run.sh
  mkdir bin; ln -s "$PYTHON" bin/my-python
findings:
  - "~/.claude/skills/memory-lint/run.sh error leaves no lint report (status 127: no output)"
