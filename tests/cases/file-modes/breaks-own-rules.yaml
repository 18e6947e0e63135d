base: installed
shell: |
  mkdir -m 777 .claude/memvet/rules
findings:
  - "~/.claude/memvet/rules error has mode 777, so everybody can change it"
