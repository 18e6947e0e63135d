base: installed
shell: rm .claude/memvet/install.json
findings:
  - ~/.claude/memvet/install.json error is missing
