base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {"PreCompact": [{"matcher": "manual", "hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh precompact"}]}]}}
findings:
  - ~/.claude/settings.json error [PreCompact] has a PreCompact matcher that leaves out auto
  - ~/.claude/settings.json error [SessionEnd] does not register the hook for SessionEnd
