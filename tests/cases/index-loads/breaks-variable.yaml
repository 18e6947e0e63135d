base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "$HOME/memory"}'
findings:
  - "~/.claude/settings.json:1 warning [autoMemoryDirectory] has an `autoMemoryDirectory` that the client ignores: variables are not expanded"
  - "~/.claude/settings.json error [SessionStart] does not register the hook for SessionStart with the argument `index-1`, so sessions miss the index"
