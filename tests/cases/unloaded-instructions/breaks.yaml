files:
  ~/.claude/skills/flat.md: Do the job.
  ~/Development/.claude/skills/group/deep/SKILL.md: Do the job.
  ~/Development/.claude/rules/style.mdc: Use tabs.
  ~/Development/CLAUDE.md: Run the tests.
  ~/Development/AGENTS.md: Never touch the generated files.
findings:
- ~/.claude/skills/flat.md warning is never loaded, since it is not where a skill has to be
- ~/Development/.claude/skills/group/deep/SKILL.md warning is never loaded, since it is not where a skill has to be
- ~/Development/.claude/rules/style.mdc warning is never loaded, since a rule's name has to end in `.md`
- ~/Development/AGENTS.md note is not loaded by Claude Code, since there is a CLAUDE.md beside it
