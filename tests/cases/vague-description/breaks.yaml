base: native
files:
  ~/.claude/skills/helper/SKILL.md: "---\ndescription: Helps with various tasks\n---\n"
  ~/.claude/agents/tests.md: "---\nname: test-runner\ndescription: Use this agent for tests and stuff\n---\n"
findings:
  - ~/.claude/agents/tests.md:3 note has a description that says little more than its name
  - ~/.claude/skills/helper/SKILL.md:2 note has a description that says little more than its name
