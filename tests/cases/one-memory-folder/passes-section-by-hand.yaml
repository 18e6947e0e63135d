base: by-hand
shell: sed -i.old "s|<dev-slug>|$(echo "$DEV" | tr / -)|" .claude/CLAUDE.md
