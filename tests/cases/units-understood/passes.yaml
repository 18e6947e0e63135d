base: by-hand
shell: |
  printf 'IOSchedulingClass=idle\nEnvironment=TZ=UTC\n' >> .config/systemd/user/memory-lint.service
