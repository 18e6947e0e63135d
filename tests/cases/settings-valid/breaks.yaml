base: by-hand
files:
  ~/.claude/settings.json: |
    {
      "model": 5,
      "permissions": {"allow": "Read"},
      "hooks": {
        "PreToolUse": [{"command": "guard"}],
        "Stop": [{"hooks": [{"type": "command", "command": "beep", "timeout": "5"}]}]
      }
    }
findings:
  - "~/.claude/settings.json:2 error [model] is ignored by the client: `model` must be a string"
  - "~/.claude/settings.json:3 error [permissions.allow] is ignored by the client: `permissions.allow` must be a list"
  - "~/.claude/settings.json:5 error [hooks.PreToolUse[0]] is ignored by the client: `hooks.PreToolUse[0]` must have `hooks`"
  - "~/.claude/settings.json:6 warning [hooks.Stop[0].hooks[0].timeout] has a hook that the client skips: `hooks.Stop[0].hooks[0].timeout` must be a number"
