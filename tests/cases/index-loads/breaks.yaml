base: by-hand
findings:
  - ~/.claude/settings.json error [autoMemoryDirectory] has no `autoMemoryDirectory`, so no session in a repository loads the index
