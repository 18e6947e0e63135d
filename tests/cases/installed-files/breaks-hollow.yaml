base: installed
shell: |
  sed -i '7,$d' .claude/skills/memory-search/SKILL.md; echo TODO >> .claude/skills/memory-search/SKILL.md
findings:
  - "~/.claude/skills/memory-search/SKILL.md error has lost its instructions: it no longer mentions `memvet-agent`"
