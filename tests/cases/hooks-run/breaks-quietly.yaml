base: by-hand
files:
  ~/.claude/hooks/memory-flush-prompt.sh: "#!/bin/sh\necho '[memory flush]'\n[ $1 = precompact ] || echo 'no state' >&2\n"
  ~/.claude/settings.json: |
    {"hooks": {"SessionEnd": [{"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionend"}]}]}}
findings:
  - "~/.claude/settings.json:1 warning [SessionEnd] has a SessionEnd hook that reports: no state"
