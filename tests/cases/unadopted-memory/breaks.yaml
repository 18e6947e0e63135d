base: by-hand
files:
  ~/.claude/projects/-usr/memory/MEMORY.md: "- [a](a.md)\n- [b](b.md)\n"
  ~/.claude/projects/-usr/memory/a.md: A fact.
  ~/.claude/projects/-usr/memory/b.md: Another.
findings:
  - ~/.claude/projects/-usr/memory note holds 2 memories of /usr, not yet adopted
