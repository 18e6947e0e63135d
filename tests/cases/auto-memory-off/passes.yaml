base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryEnabled": true, "env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "0"}}'
