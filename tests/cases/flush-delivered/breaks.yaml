base: by-hand
findings:
  - ~/.claude/settings.json error [Stop] does not register the hook for Stop, so no checkpoint ever asks the model to save
  - ~/.claude/settings.json error [SessionStart] does not register the hook for SessionStart, so no flush follows a compaction or a short session
