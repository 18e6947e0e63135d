base: by-hand
files:
  ~/.claude/settings.json: '{"autoMemoryDirectory": "~/notes"}'
  ~/.claude/projects/-usr/memory/MEMORY.md: "- [a](a.md)\n- [b](b.md)\n"
  ~/.claude/projects/-usr/memory/a.md: A fact.
  ~/.claude/projects/-usr/memory/b.md: Another.
shell: mv "$MEMORY" notes
findings:
  - ~/.claude/projects/-usr/memory note holds 2 memories of /usr, which your `autoMemoryDirectory` keeps from loading
