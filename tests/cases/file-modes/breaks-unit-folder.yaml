base: by-hand
shell: |
  chmod 777 .config/systemd/user
  ln -sf /dev/null .config/systemd/user/memory-lint.timer  # masked, which is for weekly-job to report
findings:
  - ~/.config/systemd/user error has mode 777, so everybody can change it
