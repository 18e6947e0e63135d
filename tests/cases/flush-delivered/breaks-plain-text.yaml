base: by-hand
files:
  ~/.claude/hooks/memory-flush-prompt.sh: "#!/bin/sh\necho '[memory flush]'\n"
  ~/.claude/settings.json: |
    {"hooks": {
      "Stop": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop"}]}],
      "SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionstart"}]}]
    }}
findings:
  - ~/.claude/settings.json:2 error [Stop] has a Stop hook that prints plain text, which no model sees
