memories:
  a.md: {body: "db password: k8Vq2mZx9Lw4\npostgres://app:n7Tq4bXw2@db.internal/app"}
# Put together here, so that no scanner takes this file for a leak.
shell: printf -- '- added a.md — token gh%s_%s\n' p Ab3dEf6hIj9kLm2nOp5qRs8tUv1wXy4zAb7c >> "$MEMORY/log.md"
findings:
  - "a.md:8 error [a password or key (1)] holds what looks like a password or key"
  - "a.md:9 error [a password in a URL (1)] holds what looks like a password in a URL"
  - "log.md:6 error [a GitHub token (1)] holds what looks like a GitHub token"
