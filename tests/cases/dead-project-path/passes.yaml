base: native
files:
  ~/Development/lib/kept.ex: ""
  ~/Development/CLAUDE.md: "Start at `lib/kept.ex`. Name modules after their files, for example `lib/cart.ex`.\n"
  ~/Development/.claude/skills/plan/SKILL.md: "Write the result to `lib/plan.ex`.\n"
  ~/.claude/CLAUDE.md: "In Phoenix projects, read `lib/router.ex` first.\n"
shell: cd Development && git init -q && git add . && git commit -qm add
