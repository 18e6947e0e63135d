base: native
files:
  ~/Development/lib/old.ex: "defmodule Old do end\n"
  ~/Development/lib/kept.ex: ""
  ~/Development/CLAUDE.md: "Start at `lib/old.ex`.\n\nRoutes are in `lib/router.ex`.\n"
  ~/Development/lib/CLAUDE.md: "2026-05-01: `lib/old.ex` hat den Parser abgegeben.\n"
  ~/Development/.claude/agents/review.md: "Read `lib/old.ex` first.\n"
shell: cd Development && git init -q && git add . && git commit -qm add && rm lib/old.ex
findings:
  - ~/Development/.claude/agents/review.md:1 warning [lib/old.ex] mentions `lib/old.ex`, which was deleted in the uncommitted changes of `Development`
  - ~/Development/CLAUDE.md:1 warning [lib/old.ex] mentions `lib/old.ex`, which was deleted in the uncommitted changes of `Development`
  - ~/Development/CLAUDE.md:3 note [lib/router.ex] mentions `lib/router.ex`, which is not in `~/Development`, though its folder is
  - ~/Development/lib/CLAUDE.md:1 note [lib/old.ex] mentions `lib/old.ex`, which was deleted in the uncommitted changes of `Development`
