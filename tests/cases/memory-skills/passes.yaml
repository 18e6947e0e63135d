base: by-hand
files:
  ~/.claude/skills/memory-lint/SKILL.md: "\ufeff---\r\nname: memory-lint\r\ndescription: Audit: all\r\nversion: 2\r\ndisable-model-invocation: true\r\n---\r\nRun it."
