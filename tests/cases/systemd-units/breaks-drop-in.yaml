base: by-hand
files:
  ~/.config/systemd/user/memory-lint.timer.d/override.conf: "[Timer]\nOnCalendar=\nOnCalendar=yearly\n"
  ~/.claude/skills/memory-lint/run.sh: "#!/bin/sh\nexec /bin/false -m memvet weekly\n"
findings:
  - ~/.config/systemd/user/memory-lint.service error [SuccessExitStatus] sets no SuccessExitStatus
  - ~/.config/systemd/user/memory-lint.timer.d/override.conf:3 error [OnCalendar] has OnCalendar=yearly
