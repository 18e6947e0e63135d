files:
  memvet.toml: "\ufeffignore = ['orphan']\r\n[[retired]]\r\ntext = 'Heroku'\r\n"
  memvet-acks.jsonl: |
    {"id": "0123456789ab", "reason": "======= is no marker here"}
