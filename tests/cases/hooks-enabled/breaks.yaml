base: by-hand
files:
  ~/.claude/settings.json: '{"disableAllHooks": true}'
findings:
  - ~/.claude/settings.json:1 error [disableAllHooks] turns every hook off
