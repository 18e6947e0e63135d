base: by-hand
files:
  ~/.claude/settings.json: |
    {"hooks": {
      "PreCompact": [
        {"matcher": "manual", "hooks": [{"type": "command", "command": "another-tool"}, {"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh precompact"}]},
        {"matcher": "auto", "hooks": [{"type": "command", "command": "bash \"$HOME/linked/memory-flush-prompt.sh\" precompact"}]}
      ],
      "SessionEnd": [{"matcher": "*", "hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionend"}]}, {"hooks": [{"type": "command", "command": "~/.claude/hooks/memory-flush-prompt.sh sessionend"}]}]
    }}
shell: ln -s .claude/hooks linked
