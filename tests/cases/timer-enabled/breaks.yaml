base: by-hand
shell: rm .config/systemd/user/timers.target.wants/*
findings:
  - ~/.config/systemd/user/memory-lint.timer error is not enabled
