base: installed
shell: |
  sed -i "s#$HOME/#/Users/somebody/#" .claude/skills/memory-search/SKILL.md
findings:
  - "~/.claude/skills/memory-search/SKILL.md error names the memory or the commands of another home"
