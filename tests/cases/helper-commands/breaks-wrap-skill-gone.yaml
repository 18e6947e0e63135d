base: installed
shell: rm -r .claude/skills/memory-wrap
findings:
  - ~/.claude/skills/memory-wrap error is missing, so `/memory-wrap` saves nothing
