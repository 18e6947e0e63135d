base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {"PostToolUse": [{"matcher": "Write|MultiEdit", "hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh posttooluse"}]}]}}
findings:
  - ~/.claude/settings.json warning [PostToolUse] has a PostToolUse matcher that leaves out Edit
