base: by-hand
shell: rm -r .claude Development
findings:
  - ~/.claude error is missing
  - ~/Development error is missing
