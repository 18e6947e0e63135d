base: by-hand
findings:
  - "~/.claude/settings.json error [SessionStart] does not register the hook for SessionStart with the argument `index-1`, so sessions miss the index"
