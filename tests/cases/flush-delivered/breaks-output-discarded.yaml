base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "Stop": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop >/dev/null 2>&1"}]}],
      "SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionstart 2>>/dev/null"}]}]
    }}
findings:
  - ~/.claude/settings.json:2 error [Stop] throws away what the Stop hook prints
