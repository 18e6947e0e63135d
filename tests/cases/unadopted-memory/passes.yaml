base: by-hand
files:
  ~/.claude/projects/-usr/memory/a.md: A fact that the client loads in that folder.
