base: native
shell: seq 201 > Development/CLAUDE.md
findings:
  - ~/Development/CLAUDE.md note has 201 lines, more than 200
