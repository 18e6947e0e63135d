base: by-hand
files:
  ~/crontab: |
    0 3 * * 0 DAY=$(date +%F) ~/.claude/skills/memory-lint/run.sh
  ~/bin/crontab: "#!/bin/sh\ncat ~/crontab\n"
shell: chmod +x bin/* && rm -r .config
findings:
  - ~/.claude/skills/memory-lint/run.sh error [command] is not what the crontab's entry starts
