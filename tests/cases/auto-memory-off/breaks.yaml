base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryEnabled": false}'
findings:
  - "~/.claude/settings.json:1 note [autoMemoryEnabled] turns auto memory off: both indexes come from the SessionStart hook, and direct writes ask first"
