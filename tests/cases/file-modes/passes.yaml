base: by-hand
shell: chmod -R go-w .claude .config && chmod 600 .claude/settings.json && chmod 777 Development
