base: by-hand
files:
  ~/.claude/settings.json: "\ufeff{\r\n\"newKey\": 5, \"hooks\": {\"NewEvent\": [{\"hooks\": [{\"type\": \"new\"}]}]}}"
