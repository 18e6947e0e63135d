base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
  ~/Development/same/.claude/settings.json: '{"autoMemoryDirectory": "~/notes/"}'
  ~/Development/undone/.claude/settings.json: '{"disableAllHooks": true}'
  ~/Development/undone/.claude/settings.local.json: '{"disableAllHooks": false}'
  ~/Development/dropped/.claude/settings.json: '{"disableAllHooks": true, "model": 5}'
  ~/Development/own/.claude/settings.json: '{"autoMemoryDirectory": "~/shop-memory"}'
  ~/Development/private/.claude/settings.json: '{"disableAllHooks": true, "autoMemoryEnabled": false}'
