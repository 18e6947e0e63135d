base: native
shell: |
  ln -s AGENTS.md Development/CLAUDE.md
  printf 'caf\351\n' > .claude/CLAUDE.md
findings:
  - ~/.claude/CLAUDE.md warning is not valid UTF-8
  - ~/Development/CLAUDE.md warning is a symlink that leads nowhere (No such file or directory)
