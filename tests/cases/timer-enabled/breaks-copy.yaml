base: by-hand
shell: |
  cp --remove-destination .config/systemd/user/memory-lint.timer .config/systemd/user/timers.target.wants/
findings:
  - "~/.config/systemd/user/memory-lint.timer error is not enabled"
