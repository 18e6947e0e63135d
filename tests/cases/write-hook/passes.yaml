base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {"PostToolUse": [{"matcher": "Edit|Write", "hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh posttooluse"}]}]}}
