memories: {testing.md: }
files:
  MEMORY.md: |
    - [Style](style.md) — the `testing` branch has it
    - `patterns.md` — hook
  ~/Development/docs/style.md: "Tabs.\n"
  ~/Development/.claude/agent-memory/reviewer/patterns.md: "Another agent's.\n"
shell: cd "$DEV" && git init -q && git add .
findings:
  - "testing.md warning is not in the index"
  - "MEMORY.md:1 warning [style.md] lists `style.md`, which does not exist"
  - "MEMORY.md:2 warning [patterns.md] lists `patterns.md`, which does not exist"
