base: by-hand
shell: mv .claude/CLAUDE.md dotfile && ln -s ../dotfile .claude/CLAUDE.md
