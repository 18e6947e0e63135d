base: by-hand
files:
  ~/.claude/skills/memory-lint/SKILL.md: "\n---\nname: memory-lint\ndescription: Audit\n---\nRun it.\n"
  ~/.claude/skills/memory-search/SKILL.md: "---\nname: search\ndisable-model-invocation: true\n---\n"
findings:
  - ~/.claude/skills/memory-lint/SKILL.md:2 error has frontmatter that does not start on line 1
  - ~/.claude/skills/memory-search/SKILL.md error [body] has no instructions below its frontmatter
  - ~/.claude/skills/memory-search/SKILL.md:1 error [description] has no description
  - ~/.claude/skills/memory-search/SKILL.md:2 error [name] is not named `memory-search`
  - ~/.claude/skills/memory-search/SKILL.md:3 error [disable-model-invocation] is hidden from the model, which then never searches
  - ~/.claude/skills/memory-search/SKILL.md:1 warning [version] has no version
