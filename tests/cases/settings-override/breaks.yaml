base: by-hand
files:
  ~/Development/shop/.claude/settings.json: '{"autoMemoryDirectory": "~/shop-memory"}'
  ~/Development/work/api/.claude/settings.local.json: '{"disableAllHooks": true, "autoMemoryEnabled": false}'
findings:
  - ~/Development/shop/.claude/settings.json:1 warning [autoMemoryDirectory] points the client at another memory folder
  - ~/Development/work/api/.claude/settings.local.json:1 warning [disableAllHooks] turns the flush hooks off
  - ~/Development/work/api/.claude/settings.local.json:1 warning [autoMemoryEnabled] turns auto memory off, and the index with it
