base: native
files:
  ~/scripts/deploy.sh: ""
  ~/.claude/CLAUDE.md: |
    Deploy with `~/scripts/deploy.sh`. I removed `~/scripts/old.sh`.
    Keep notes in `~/notes/<topic>.md`, and read `lib/router.ex` first.
