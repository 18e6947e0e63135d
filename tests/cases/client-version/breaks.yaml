base: by-hand
files:
  ~/bin/claude: "#!/bin/sh\necho '2.1.162 (Claude Code)'\n"
shell: chmod +x bin/*
findings:
  - ~/.claude error [claude] is used by Claude Code 2.1.162, which drops the Stop hook's flush prompt
