base: installed
shell: sed -i.old 's|/memory`|/memory.old`|' .claude/CLAUDE.md
findings:
  - ~/.claude/CLAUDE.md:2 error does not name the memory folder, ~/.claude/projects/{slug}-Development/memory, in its memory section
