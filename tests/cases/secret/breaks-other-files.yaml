files:
  .env: "PORT=8080\nDB_PASSWORD=k8Vq2mZx9Lw4\n"
  creds.json: '{"user": "app", "password": "purple otter 42"}'
  archive/.netrc: "machine db login app password k8Vq2mZx9Lw4\n"
  topic/a.md~: "password: k8Vq2mZx9Lw4\n"
shell: head -c 1048577 /dev/zero | tr '\0' a > "$MEMORY/dump.sql"
findings:
  - ".env:2 error [a password or key (1)] holds what looks like a password or key"
  - "creds.json:1 error [a password or key (1)] holds what looks like a password or key"
  - "archive/.netrc:1 error [a password or key (1)] holds what looks like a password or key"
  - "topic/a.md~:1 error [a password or key (1)] holds what looks like a password or key"
  - "dump.sql note is larger than the limit of 1,048,576 bytes, so it was not searched for secrets"
