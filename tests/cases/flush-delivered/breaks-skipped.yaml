base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "Stop": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop", "timeout": "5"}]}],
      "SessionStart": [{"matcher": "startup|resume|clear", "hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionstart"}]}]
    }}
findings:
  - ~/.claude/settings.json error [Stop] does not register the hook for Stop, so no checkpoint ever asks the model to save
  - ~/.claude/settings.json error [SessionStart] has a SessionStart matcher that leaves out compact, so no flush follows a compaction or a short session
