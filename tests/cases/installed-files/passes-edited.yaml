base: installed
shell: |
  echo 'Prefer recent memories.' >> .claude/skills/memory-search/SKILL.md
findings:
  - "~/.claude/skills/memory-search/SKILL.md note has been edited since the install"
