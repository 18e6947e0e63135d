base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "$HOME/memory"}'
findings:
  - "~/.claude/settings.json:1 error [autoMemoryDirectory] has an `autoMemoryDirectory` that the client ignores: variables are not expanded"
