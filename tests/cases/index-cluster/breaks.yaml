memories: {rule.md: {type: feedback}}
files: {MEMORY.md: "## Active projects (project)\n\n### Shop\n\n- [Rule](rule.md)\n"}
findings:
  - "MEMORY.md:5 note [rule.md] lists the feedback memory `rule.md` under the project cluster"
