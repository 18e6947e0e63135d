base: by-hand
files:
  ~/Library/LaunchAgents/old.memory-lint.plist: <plist><dict>
  ~/Library/LaunchAgents/my.memory-lint.plist: |
    <plist><dict>
      <key>Disabled</key><true/>
      <key>ProgramArguments</key><array><string>~/.claude/skills/memory-lint/run.sh</string></array>
      <key>StartCalendarInterval</key><dict><key>Weekday</key><integer>0</integer><key>Hour</key><integer>3</integer></dict>
    </dict></plist>
shell: rm -r .config
findings:
  - ~/Library/LaunchAgents/my.memory-lint.plist error [Label] has no label
  - ~/Library/LaunchAgents/my.memory-lint.plist error [Disabled] is disabled
  - ~/Library/LaunchAgents/my.memory-lint.plist error [ProgramArguments] does not start ~/.claude/skills/memory-lint/run.sh
  - ~/Library/LaunchAgents/my.memory-lint.plist error [StartCalendarInterval] is not set for Sundays at 03:00
  - ~/Library/LaunchAgents/old.memory-lint.plist error is not a property list
