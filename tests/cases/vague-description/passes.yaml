base: native
files:
  ~/.claude/skills/pdf/SKILL.md: "---\ndescription: Fill PDF forms\n---\n"
  ~/.claude/skills/review/SKILL.md: "---\ndescription: 提交代码之前检查安全问题\n---\n"
  ~/.claude/skills/ship/SKILL.md: "---\ndescription: Ship\ndisable-model-invocation: true\n---\n"
