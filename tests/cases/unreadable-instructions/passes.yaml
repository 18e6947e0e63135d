base: native
files:
  ~/Development/AGENTS.md: "\ufeffcafé\r\n"
shell: ln -s AGENTS.md Development/CLAUDE.md
