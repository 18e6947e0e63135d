base: native
files:
  ~/Development/lib/cart_helpers.ex: "defmodule Helpers do end\n"
  ~/Development/lib/kept.ex: ""
  ~/Development/.claude/agents/splitter.md: "Name each part after its job, e.g. `cart_helpers.ex`.\n"
shell: cd Development && git init -q && git add . && git commit -qm add && rm lib/cart_helpers.ex
findings:
  - ~/Development/.claude/agents/splitter.md:1 note [cart_helpers.ex] mentions `cart_helpers.ex`, which was deleted in the uncommitted changes of `Development`
