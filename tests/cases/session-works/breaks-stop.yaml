base: installed
shell: |
  sed -i '2a [ $1 = stop ] && exit 0' .claude/hooks/memory-flush-prompt.sh
findings:
  - "~/.claude/settings.json error [Stop] has no Stop hook that ends a flush, so one comes on every turn"
