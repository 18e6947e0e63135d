base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "Stop": [{"hooks": [{"type": "command"}, {"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop"}]}],
      "SessionStart": [{"matcher": ".*", "hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionstart"}]}]
    }}
