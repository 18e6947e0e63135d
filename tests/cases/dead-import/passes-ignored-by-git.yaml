files:
  ~/Development/CLAUDE.md: "@memory/MEMORY.md"
  ~/Development/.gitignore: memory/
shell: git init -q "$DEV"
findings:
- ~/Development/CLAUDE.md:1 note [memory/MEMORY.md] imports `memory/MEMORY.md`, which does not exist
