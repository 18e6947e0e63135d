base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
shell: mv "$MEMORY" notes
