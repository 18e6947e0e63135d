base: by-hand
shell: |
  sed -i.old -e '/superseded_by/d' -e 's/^### Log/## Log/' .claude/CLAUDE.md
  echo '## Memory system v2' >> .claude/CLAUDE.md
findings:
  - ~/.claude/CLAUDE.md:3 error [Log] has no `### Log` in its memory section
  - ~/.claude/CLAUDE.md:7 error [Schema] says nothing of `superseded_by` under `### Schema`
  - ~/.claude/CLAUDE.md:41 warning has the memory section twice
