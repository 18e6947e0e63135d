base: by-hand
files:
  ~/bin/systemctl: |
    #!/bin/sh
    echo "FragmentPath=$HOME/.config/systemd/user/memory-lint.timer"
    printf '%s\n' LoadState=loaded ActiveState=active SubState=waiting Result=success
  ~/bin/loginctl: "#!/bin/sh\necho Linger=yes\n"
shell: chmod +x bin/*
