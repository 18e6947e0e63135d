base: installed
shell: |
  sed -i '$d' .claude/memvet/memvet-agent
findings:
  - "~/.claude/memvet/memvet-agent error saves nothing (status 0: no output)"
