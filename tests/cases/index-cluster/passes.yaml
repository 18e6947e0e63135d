memories: {rule.md: {type: feedback}, plan.md: {type: project}}
files: {MEMORY.md: "## Active projects (project)\n\n- [Plan](plan.md) — obeys [Rule](rule.md)\n\n## Shop\n\n- [Rule](rule.md)\n"}
