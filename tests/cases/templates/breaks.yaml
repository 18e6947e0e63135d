base: by-hand
shell: |
  cd "$MEMORY/_templates"
  rm feedback.md
  sed -i.old -e '/^event_date/d' -e '/Open threads/d' -e 's/type: project/type: user/' project.md
findings:
  - _templates/feedback.md error is missing
  - "_templates/project.md warning lacks `event_date`, `type: project`, `## Open threads`"
