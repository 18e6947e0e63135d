base: installed
shell: |
  sed -i '2a [ $1 = sessionend ] && exit 0' .claude/hooks/memory-flush-prompt.sh
findings:
  - "~/.claude/hooks/memory-flush-prompt.sh error [sessionend] prints no flush prompt for `sessionend`"
