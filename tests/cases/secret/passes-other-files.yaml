files:
  .env.example: "DB_PASSWORD=changeme\nDATABASE_URL=postgres://user:pass1234@localhost/app\n"
  .git/config: "password = k8Vq2mZx9Lw4\n"
  picture.ico: "\0password=k8Vq2mZx9Lw4"
  ~/outside/.env: "password=k8Vq2mZx9Lw4\n"
shell: |
  cd "$MEMORY"
  ln -s ~/outside/.env .env
  ln -s ~/outside linked
  ln -s loop loop
  mkfifo pipe .pipe
  head -c 1048577 /dev/zero > screenshot.PNG
