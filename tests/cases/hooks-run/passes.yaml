base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {"PreCompact": [{"hooks": [{"type": "command", "command": "exit 1"}, {"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh precompact"}]}]}}
