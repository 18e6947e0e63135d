base: installed
files:
  ~/.claude/memvet/install.json: '{"format": 1, "dev_dir": 5}'
findings:
  - ~/.claude/memvet/install.json error is damaged, so the choices of the install are lost
