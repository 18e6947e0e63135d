base: by-hand
shell: chmod 700 .claude/hooks/* .claude/skills/memory-lint/run.sh
