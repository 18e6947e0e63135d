shell: |
  cd "$MEMORY"
  mkfifo fifo.md
  ln -s loop.md loop.md
  ln -s nowhere dangling.md
  head -c 1048577 /dev/zero | tr '\0' a > huge.md
  printf 'caf\351' > latin-1.md
  printf 'a\0b\0' > utf-16.md
  echo text > "$(printf 'caf\351.md')"
findings:
  - "fifo.md error is not a regular file"
  - "loop.md error cannot be read (Too many levels of symbolic links)"
  - "dangling.md error is a symlink that leads nowhere (No such file or directory)"
  - "huge.md error is larger than the limit of 1,048,576 bytes"
  - "latin-1.md error is not valid UTF-8"
  - "utf-16.md error is not UTF-8 text: it holds NUL bytes"
  - 'caf\xe9.md error has a name that is not valid UTF-8'
