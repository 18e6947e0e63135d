base: installed
shell: |
  record=.claude/memvet/install.json
  sed "s#$HOME#/home/before#g" $record > moved && mv moved $record
findings:
  - ~/.claude error was installed in the home /home/before, and its hooks and commands still point there
