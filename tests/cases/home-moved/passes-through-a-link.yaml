base: installed
shell: |
  record=.claude/memvet/install.json
  ln -s . link
  sed "s#$HOME#$HOME/link#g" $record > moved && mv moved $record
