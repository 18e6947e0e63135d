base: by-hand
shell: ln -sf ../memory-lint.timer .config/systemd/user/timers.target.wants/
