base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
shell: ln -s "$MEMORY" notes
