base: by-hand
files:
  ~/.config/systemd/user/memory-lint.service: |
    [Service]
    Type = oneshot
    Nice=0
    Nice=10
    ExecStart=/bin/sh \
      "%h/.claude/skills/memory\x2dlint/run.sh"
  ~/.config/systemd/user/memory-lint.timer: "[Timer]\r\nOnCalendar=Sunday 3:00\r\nPersistent=yes\r\nRandomizedDelaySec=9min 60s\r\n[Install]\r\nWantedBy=default.target timers.target"
