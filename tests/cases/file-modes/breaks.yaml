base: by-hand
shell: chmod 666 .claude/settings.json && chmod 777 .claude/hooks .claude/skills/memory-lint/run.sh
findings:
  - ~/.claude/hooks error has mode 777, so everybody can change it
  - ~/.claude/settings.json error has mode 666, so everybody can change it
  - ~/.claude/skills/memory-lint/run.sh error has mode 777, so everybody can change it
