base: by-hand
files:
  ~/.claude/hooks/memory-flush-prompt.sh: "#!/bin/sh\r\necho flush\r\n"
shell: chmod 755 .claude/hooks/* && chmod 644 .claude/skills/memory-lint/run.sh
findings:
  - ~/.claude/hooks/memory-flush-prompt.sh error [text] has Windows line ends
  - ~/.claude/skills/memory-lint/run.sh error [mode] is not executable
