base: by-hand
files:
  ~/bin/claude: "#!/bin/sh\necho '2.1.163 (Claude Code)'\n"
shell: chmod +x bin/*
