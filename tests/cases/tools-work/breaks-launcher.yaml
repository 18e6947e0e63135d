base: installed
shell: |
  sed -i '2a exit 0' .claude/memvet/memvet
findings:
  - "~/.claude.json error has a `memvet` server that saves nothing (status 0: no output)"
