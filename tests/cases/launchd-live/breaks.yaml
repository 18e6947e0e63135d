base: by-hand
files:
  ~/Library/LaunchAgents/my.memory-lint.plist: <plist><dict><key>Label</key><string>my.memory-lint</string></dict></plist>
  ~/bin/launchctl: |
    #!/bin/sh
    printf 'PID\tStatus\tLabel\n-\t0\tmy.memory-lint.old\n'
shell: chmod +x bin/* && rm -r .config
findings:
  - ~/Library/LaunchAgents/my.memory-lint.plist error is not loaded
