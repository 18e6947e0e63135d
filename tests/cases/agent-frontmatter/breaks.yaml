base: native
files:
  ~/.claude/agents/bare.md: "# Reviewer\n"
  ~/.claude/agents/nameless.md: "---\ndescription: Reviews migrations\n---\n"
  ~/.claude/agents/one.md: "---\nname: reviewer\ndescription: Reviews migrations\n---\n"
  ~/.claude/agents/team/two.md: "---\nname: reviewer\ndescription: Reviews styles\n---\n"
findings:
  - ~/.claude/agents/bare.md:1 warning has no frontmatter, so it is never loaded
  - ~/.claude/agents/nameless.md:1 warning [name] has no name, so it is never loaded
  - ~/.claude/agents/team/two.md:2 warning [name] has the same name as ../one.md, so only one of them is loaded
