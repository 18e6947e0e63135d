memories: {café.md: }
shell: |
  cd "$MEMORY"
  head -c 1048576 /dev/zero | tr '\0' a > just-fits.md
  ln -s café.md linked.md
  ln -s . folder-loop
