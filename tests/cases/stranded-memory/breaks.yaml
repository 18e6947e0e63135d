base: by-hand
files:
  ~/.claude/projects/-nowhere-shop/memory/stack.md: A fact.
findings:
  - ~/.claude/projects/-nowhere-shop/memory warning holds 1 memory of a project that has been moved or deleted
