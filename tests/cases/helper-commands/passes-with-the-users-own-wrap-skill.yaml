base: installed
files: {~/.claude/skills/memory-wrap/SKILL.md: "My own way.\n"}
