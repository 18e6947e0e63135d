base: by-hand
files:
  ~/bin/systemctl: |
    #!/bin/sh
    echo "FragmentPath=$HOME/.config/systemd/user/memory-lint.timer"
    printf '%s\n' LoadState=loaded ActiveState=active SubState=waiting Result=success
  ~/bin/loginctl: "#!/bin/sh\necho Linger=no\n"
shell: chmod +x bin/*
findings:
  - "~/.config/systemd/user/memory-lint.timer note fires only while you are logged in: lingering is off"
