base: installed
files:
  ~/.claude/settings.json: |
    {"claudeMdExcludes": ["**/CLAUDE.md"],
     "env": {"CLAUDE_CODE_SIMPLE": 1, "CLAUDE_CODE_SAFE_MODE": "0"},
     "skillOverrides": {"memory-search": "user-invocable-only", "memory-lint": "user-invocable-only"},
     "deniedMcpServers": [{"serverName": "memvet"}]}
findings:
  - ~/.claude/settings.json:1 error [claudeMdExcludes] turns off the rules in CLAUDE.md
  - ~/.claude/settings.json:2 error [CLAUDE_CODE_SIMPLE] turns off the rules, the hooks, the skills and the tools
  - ~/.claude/settings.json:3 error [memory-search] turns off the skill memory-search
  - ~/.claude/settings.json:4 error [deniedMcpServers] turns off memvet's tools
