base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": ".claude/memory"}'
findings:
  - "~/.claude/settings.json:1 error [autoMemoryDirectory] has an `autoMemoryDirectory` that the client ignores: it is not absolute"
