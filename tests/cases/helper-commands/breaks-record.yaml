base: installed
shell: echo '{' > .claude/memvet/install.json
findings:
  - ~/.claude/memvet/install.json error is damaged, so the choices of the install are lost
