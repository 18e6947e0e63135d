base: installed
files:
  ~/.claude/memvet/memvet-agent: "#!/bin/sh\nexec /gone/python -m memvet.agent\n"
findings:
  - ~/.claude/memvet/memvet-agent error does not start memvet's interpreter
