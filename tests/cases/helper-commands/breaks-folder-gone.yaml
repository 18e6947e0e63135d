base: installed
shell: rm -r .claude/memvet
findings:
  - ~/.claude/memvet error is missing
