base: by-hand
shell: rmdir Development && touch Development
findings:
  - ~/Development error is not a folder
