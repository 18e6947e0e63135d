base: installed
shell: sed -i.old "s|$HOME/.claude/projects|~/.claude/projects|" .claude/CLAUDE.md
