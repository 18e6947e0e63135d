base: native
files:
  ~/.claude/skills/review/SKILL.md: "---\ndescription: Review pull requests for bugs, security and style\n---\n"
  ~/Development/.claude/skills/check/SKILL.md: "---\ndescription: Use to review a pull request for style, security and bugs\n---\n"
findings:
  - ~/Development/.claude/skills/check/SKILL.md:2 note has nearly the description of `review`
