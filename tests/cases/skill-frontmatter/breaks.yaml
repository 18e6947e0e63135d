base: native
files:
  ~/.claude/skills/bare/SKILL.md: "# Deploy\n"
  ~/.claude/skills/cut/SKILL.md: "---\ndescription: Post in #releases\n---\n"
  ~/.claude/skills/late/SKILL.md: "\n---\ndescription: Deploy the shop\n---\n"
  ~/Development/.claude/skills/mute/SKILL.md: "---\nname: mute\n---\n"
  ~/Development/.claude/skills/open/SKILL.md: "---\ndescription: Deploy the shop\n"
shell: |
  mkdir .claude/skills/long && printf -- '---\ndescription: %01537d\n---\n' 0 > .claude/skills/long/SKILL.md
findings:
  - "~/.claude/skills/cut/SKILL.md:2 warning [description] loses the end of its `description`: YAML takes the text after ` #` for a comment"
  - ~/.claude/skills/late/SKILL.md:2 warning has frontmatter that does not start on line 1, so the client reads no description
  - ~/Development/.claude/skills/open/SKILL.md:1 warning has frontmatter that is never closed, so the client reads no description
  - ~/.claude/skills/bare/SKILL.md note has no frontmatter
  - ~/.claude/skills/long/SKILL.md:2 note [description] has a description of 1,537 characters, cut at 1,536
  - ~/Development/.claude/skills/mute/SKILL.md:1 note [description] has no description
