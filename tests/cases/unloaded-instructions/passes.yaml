files:
  ~/Development/CLAUDE.md: "@AGENTS.md\n\nFor a new page, follow .claude/skills/pages.md."
  ~/Development/AGENTS.md: Never touch the generated files.
  ~/Development/.claude/skills/pages.md: Do the job.
  ~/Development/.claude/skills/README.md: Our skills
  ~/Development/.claude/skills/ship/SKILL.md: Do the job.
  ~/Development/.claude/skills/ship/examples/SKILL.md: An example
