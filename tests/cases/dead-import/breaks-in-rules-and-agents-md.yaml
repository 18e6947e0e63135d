files:
  ~/.claude/rules/style.md: "@gone.md"
  ~/Development/AGENTS.md: "@docs/gone.md"
findings:
- ~/.claude/rules/style.md:1 warning [gone.md] imports `gone.md`, which does not exist
- ~/Development/AGENTS.md:1 warning [docs/gone.md] imports `docs/gone.md`, which does not exist
