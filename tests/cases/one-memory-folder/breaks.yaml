base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/.claude/projects"}'
findings:
  - ~/.claude/hooks/memory-flush-prompt.sh error does not send the flush to ~/.claude/projects
