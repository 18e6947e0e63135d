base: by-hand
files:
  memvet-adopted.json: "{"
status: could-not-check
