base: by-hand
files:
  ~/.claude/memvet/install.json: '{"scheduler": "launchd"}'
findings:
  - ~/Library/LaunchAgents error has no plist for memory-lint
