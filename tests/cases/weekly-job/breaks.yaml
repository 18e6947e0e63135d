base: by-hand
shell: rm .config/systemd/user/memory-lint.service
findings:
  - ~/.config/systemd/user/memory-lint.service error is missing
