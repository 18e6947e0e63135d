base: by-hand
shell: touch -t 202702201200 .claude/skills/memory-lint/run.sh
findings:
  - lint-reports note has no report yet, 9 days after the install
