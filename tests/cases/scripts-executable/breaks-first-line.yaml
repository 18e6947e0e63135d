base: by-hand
files:
  ~/.claude/hooks/memory-flush-prompt.sh: "\ufeff#!/bin/sh\n"
  ~/.claude/skills/memory-lint/run.sh: "\n#!/bin/sh\n"
shell: chmod 755 .claude/hooks/* .claude/skills/memory-lint/run.sh
findings:
  - "~/.claude/hooks/memory-flush-prompt.sh error [text] starts with a byte order mark, which hides its #! line"
  - "~/.claude/skills/memory-lint/run.sh error [text] has no #! line"
