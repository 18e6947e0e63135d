base: by-hand
files:
  ~/.claude/settings.json: '{"env": {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}}'
findings:
  - "~/.claude/settings.json:1 note [CLAUDE_CODE_DISABLE_AUTO_MEMORY] turns auto memory off: both indexes come from the SessionStart hook, and direct writes ask first"
