base: by-hand
shell: echo "@$MEMORY/MEMORY.md" >> .claude/CLAUDE.md
