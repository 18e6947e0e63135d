base: native
shell: (echo '<!-- not loaded -->'; seq 200) > .claude/CLAUDE.md
