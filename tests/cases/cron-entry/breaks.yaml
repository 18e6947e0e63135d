base: by-hand
files:
  ~/crontab: |
    0 3 1 * 0 ~/.claude/skills/memory-lint/run.sh
    0 3 * * 0 ~/.claude/skills/memory-lint/run.sh
  ~/bin/crontab: "#!/bin/sh\ncat ~/crontab\n"
shell: chmod +x bin/* && rm -r .config
findings:
  - ~/.claude/skills/memory-lint/run.sh error [schedule] is scheduled for `0 3 1 * 0`
  - ~/.claude/skills/memory-lint/run.sh warning [repeat] is in the crontab twice
