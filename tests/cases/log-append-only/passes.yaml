shell: |
  cd "$MEMORY"; printf -- '- added a.md — no final newline' >> log.md; git init -q; git add .; git commit -qm first
  printf '\n- added b.md — later\n' >> log.md; git commit -qam second
  sed 's/$/\r/' log.md > crlf; mv crlf log.md
