base: installed
files: {~/.claude/skills/memory-wrap/SKILL.md: "---\nname: memory-wrap\ndescription: Mine\n---\nMy own way.\n"}
