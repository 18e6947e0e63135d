base: by-hand
files:
  ~/Development/work/api/.claude/settings.local.json: '{"disableAllHooks": true}'
findings:
  - ~/Development/work/api/.claude/settings.local.json:1 warning [disableAllHooks] turns off the flush and the shared index
