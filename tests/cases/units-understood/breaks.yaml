base: by-hand
shell: |
  mkdir .config/systemd/user/service.d; printf '[Unit]\nConditionPathExists=/gone\n' > .config/systemd/user/service.d/a.conf
findings:
  - "~/.config/systemd/user/service.d/a.conf:2 warning [Unit.ConditionPathExists] has ConditionPathExists=, which may stop the lint"
