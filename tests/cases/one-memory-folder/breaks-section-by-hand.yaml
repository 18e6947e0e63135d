base: by-hand
shell: sed -i.old 's|<dev-slug>|-home-other-Development|' .claude/CLAUDE.md
findings:
  - ~/.claude/CLAUDE.md:3 error does not name the memory folder, ~/.claude/projects/{slug}-Development/memory, in its memory section
