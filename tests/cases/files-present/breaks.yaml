base: by-hand
shell: |
  rm .claude/CLAUDE.md .claude/settings.json .claude/hooks/*
  ln -s nowhere .claude/CLAUDE.md
  mkfifo .claude/settings.json
  rm -r .claude/skills
findings:
  - ~/.claude/CLAUDE.md error is a symlink that leads nowhere (No such file or directory)
  - ~/.claude/hooks/memory-flush-prompt.sh error is missing
  - ~/.claude/settings.json error is not a regular file
  - ~/.claude/skills error is missing
