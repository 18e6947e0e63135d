files:
  ~/.claude/rules/style.md: "@gone.md"
  ~/Development/AGENTS.md: "@docs/gone.md"
  ~/CLAUDE.md: "@above.md"
findings:
- ~/CLAUDE.md:1 warning [above.md] imports `above.md`, which does not exist
- ~/.claude/rules/style.md:1 warning [gone.md] imports `gone.md`, which does not exist
- ~/Development/AGENTS.md:1 warning [docs/gone.md] imports `docs/gone.md`, which does not exist
