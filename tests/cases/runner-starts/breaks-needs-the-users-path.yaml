base: by-hand
files:
  ~/bin/my-python: "#!/bin/sh\necho memvet weekly: 9 rules ready\n"
  ~/.claude/skills/memory-lint/run.sh: "#!/bin/sh\nexec my-python -m memvet weekly \"$@\" 2>/dev/null\n"
shell: chmod 755 bin/my-python .claude/skills/memory-lint/run.sh
findings:
  - "~/.claude/skills/memory-lint/run.sh error does not start the linter (status 127: no output)"
