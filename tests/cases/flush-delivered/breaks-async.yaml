base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "Stop": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop", "async": true}]}],
      "SessionStart": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionstart"}]}]
    }}
findings:
  - ~/.claude/settings.json:2 error [Stop] sets `async` on the Stop hook, so the client does not wait for its answer
