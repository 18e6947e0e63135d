base: installed
shell: |
  echo {} > .claude.json
findings:
  - "~/.claude.json error does not register memvet's MCP server"
