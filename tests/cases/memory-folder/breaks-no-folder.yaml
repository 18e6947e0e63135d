base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/gone"}'
findings:
  - ~/gone error is missing
