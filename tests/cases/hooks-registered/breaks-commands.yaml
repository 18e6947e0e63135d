base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "PreCompact": [{"hooks": [{"type": "command", "command": "/home/<user>/.claude/hooks/memory-flush-prompt.sh precompact"}]}],
      "SessionEnd": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh precompact"}]}],
      "Stop": [
        {"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh stop"}]},
        {"hooks": [{"type": "command", "command": "$HOME/.claude/hooks/memory-flush-prompt.sh stop"}]}
      ]
    }}
findings:
  - ~/.claude/settings.json:2 error [PreCompact] has a PreCompact command that misses the hook script
  - ~/.claude/settings.json:3 error [SessionEnd] does not give the SessionEnd hook the argument `sessionend`
  - ~/.claude/settings.json:6 warning [Stop] runs the hook twice on Stop
