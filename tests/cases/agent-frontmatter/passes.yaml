base: native
files:
  ~/.claude/agents/README.md: "# My agents\n"
  ~/.claude/agents/_template.md: "---\nname:\ndescription:\n---\n"
  ~/.claude/agents/notes/style.md: "# Style\n"
  ~/.claude/agents/reviewer.md: "---\nname: reviewer\ndescription: Reviews. Examples: <example>Context: a diff</example>\n---\n"
  ~/Development/.claude/agents/reviewer.md: "---\nname: reviewer\ndescription: Reviews this project\n---\n"
