files:
  MEMORY.md: "| Brief | `.claude/memory/brief.md` |"
  brief.md: A fact.
