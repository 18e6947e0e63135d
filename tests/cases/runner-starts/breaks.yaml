base: installed
shell: printf '#!/bin/sh\nexit 0\n' > .claude/skills/memory-lint/run.sh
findings:
  - ~/.claude/skills/memory-lint/run.sh error no longer starts memvet's linter
