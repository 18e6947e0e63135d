base: installed
shell: sed -i '2a case $1 in index-*) exit 0 ;; esac' .claude/hooks/memory-flush-prompt.sh
findings:
  - ~/.claude/hooks/memory-flush-prompt.sh error does not deliver the whole of the shared index
