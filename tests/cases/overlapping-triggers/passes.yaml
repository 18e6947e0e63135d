base: native
files:
  ~/.claude/skills/review/SKILL.md: "---\ndescription: Review pull requests for bugs, security and style\n---\n"
  ~/Development/.claude/skills/review/SKILL.md: "---\ndescription: Review pull requests for bugs, security and style\n---\n"
  ~/.claude/agents/a.md: "---\nname: a\ndescription: Use this agent when the user asks to review Rust code for safety\n---\n"
  ~/.claude/agents/b.md: "---\nname: b\ndescription: Use this agent when the user asks to review SQL code for speed\n---\n"
