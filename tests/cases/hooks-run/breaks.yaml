base: by-hand
files:
  ~/.claude/hooks/memory-flush-prompt.sh: "#!/bin/sh\nexit 0\n"
shell: chmod 755 .claude/hooks/*
findings:
  - "~/.claude/hooks/memory-flush-prompt.sh error prints no flush prompt for `precompact` (status 0: no output)"
