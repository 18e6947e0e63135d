base: by-hand
files:
  ~/bin/systemctl: |
    #!/bin/sh
    echo "FragmentPath=$HOME/.config/systemd/user/memory-lint.timer"
    printf '%s\n' LoadState=loaded ActiveState=inactive SubState=dead Result=exit-code
shell: chmod +x bin/*
findings:
  - "~/.config/systemd/user/memory-lint.timer error will not fire: it is inactive (dead)"
  - ~/.config/systemd/user/memory-lint.service warning failed on its last run (exit-code)
