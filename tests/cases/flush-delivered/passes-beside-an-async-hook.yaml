base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "Stop": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop", "async": false}, {"type": "command", "command": "ring", "async": true}]}],
      "SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionstart"}]}]
    }}
