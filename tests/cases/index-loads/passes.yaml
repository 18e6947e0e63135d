base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/$memory"}'
