base: by-hand
files:
  ~/crontab: |
    @daily backup
    00 03  * * Sun DAY=$(date +\%F) nice "$HOME/.claude/skills/memory-lint/run.sh" >/dev/null 2>&1 # weekly
  ~/bin/crontab: "#!/bin/sh\ncat ~/crontab\n"
shell: chmod +x bin/* && rm -r .config
