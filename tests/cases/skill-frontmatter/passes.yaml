base: native
files:
  ~/.claude/skills/unquoted/SKILL.md: "\ufeff---\r\ndescription: Use when: deploying\r\nargument-hint: [app] [stage]\r\n---\r\n"
  ~/.claude/skills/command/SKILL.md: "---\ndisable-model-invocation: true\n---\n"
shell: |
  mkdir .claude/skills/long && printf -- '---\ndescription: %01536d\n---\n' 0 > .claude/skills/long/SKILL.md
