base: installed
shell: |
  sed -i "s#--claude-dir=[^ ]*#--claude-dir=/gone#" .claude/skills/memory-lint/run.sh
findings:
  - "~/.claude/skills/memory-lint/run.sh error does not lint ~/.claude/projects/{slug}-Development/memory, but another home's memory"
