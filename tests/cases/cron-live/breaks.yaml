base: by-hand
files:
  ~/crontab: |
    0 3 * * 0 ~/.claude/skills/memory-lint/run.sh
  ~/bin/crontab: "#!/bin/sh\ncat ~/crontab\n"
  ~/bin/ps: "#!/bin/sh\necho init\necho crontab\n"
shell: chmod +x bin/* && rm -r .config
findings:
  - ~/.claude/skills/memory-lint/run.sh warning is in the crontab, but no cron daemon is running
