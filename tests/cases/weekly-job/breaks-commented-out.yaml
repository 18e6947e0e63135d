base: by-hand
files:
  ~/crontab: |
    # 0 3 * * 0 ~/.claude/skills/memory-lint/run.sh
  ~/bin/crontab: "#!/bin/sh\ncat ~/crontab\n"
shell: chmod +x bin/* && rm -r .config
findings:
  - ~/.claude/skills/memory-lint/run.sh error is started by no timer, launch agent or crontab entry
