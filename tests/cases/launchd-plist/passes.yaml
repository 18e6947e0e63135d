base: by-hand
shell: |
  rm -r .config && mkdir -p Library/LaunchAgents
  cat > Library/LaunchAgents/my.memory-lint.plist <<END
  <plist><dict>
    <key>Label</key><string>my.memory-lint</string>
    <key>Program</key><string>$HOME/.claude/skills/memory-lint/run.sh</string>
    <key>StartCalendarInterval</key><array><dict>
      <key>Weekday</key><integer>7</integer><key>Hour</key><integer>3</integer><key>Minute</key><integer>0</integer>
    </dict></array>
  </dict></plist>
  END
