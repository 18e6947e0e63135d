base: by-hand
files:
  ~/bin/systemctl: |
    #!/bin/sh
    echo "FragmentPath=$HOME/.config/systemd/user/memory-lint.timer"
    printf '%s\n' LoadState=loaded ActiveState=active SubState=elapsed Result=success
shell: chmod +x bin/*
findings:
  - "~/.config/systemd/user/memory-lint.timer error will not fire: it is active (elapsed)"
