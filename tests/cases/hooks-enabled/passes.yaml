base: by-hand
files:
  ~/.claude/settings.json: '{"disableAllHooks": false}'
