base: native
files:
  ~/.claude/CLAUDE.md: "Deploy with `~/scripts/deploy.sh`.\n"
findings:
  - ~/.claude/CLAUDE.md:1 warning [~/scripts/deploy.sh] mentions `~/scripts/deploy.sh`, which does not exist
