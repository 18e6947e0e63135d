base: installed
shell: sed -i s/SubagentStart/SubagentStop/ .claude/settings.json
findings:
  - ~/.claude/settings.json warning [SubagentStart] does not register the hook for SubagentStart with the argument `index-1`, so sub-agents miss the index
