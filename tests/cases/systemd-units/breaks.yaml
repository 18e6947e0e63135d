base: by-hand
files:
  ~/.config/systemd/user/memory-lint.service: |
    [Service]
    Type=oneshot
    ExecStart=/bin/true %h/.claude/skills/memory-lint/run.sh
    # Nice=10
  ~/.config/systemd/user/memory-lint.timer: |
    [Unit]
    Persistent=true
    [Timer]
    OnCalendar=Sun *-*-01 03:00:00
    RandomizedDelaySec=10
    Unit=other.service
findings:
  - ~/.config/systemd/user/memory-lint.service error [Nice] sets no Nice
  - ~/.config/systemd/user/memory-lint.service:3 error [ExecStart] has ExecStart=/bin/true %h/.claude/skills/memory-lint/run.sh
  - ~/.config/systemd/user/memory-lint.timer error [Persistent] sets no Persistent
  - ~/.config/systemd/user/memory-lint.timer error [WantedBy] sets no WantedBy
  - ~/.config/systemd/user/memory-lint.timer:4 error [OnCalendar] has OnCalendar=Sun *-*-01 03:00:00
  - ~/.config/systemd/user/memory-lint.timer:5 error [RandomizedDelaySec] has RandomizedDelaySec=10
  - ~/.config/systemd/user/memory-lint.timer:6 error [Unit] has Unit=other.service
