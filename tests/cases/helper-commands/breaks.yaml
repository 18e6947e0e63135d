base: installed
shell: rm .claude/memvet/memvet-agent
findings:
  - ~/.claude/memvet/memvet-agent error is missing
