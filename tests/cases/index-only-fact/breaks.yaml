memories: {a.md: }
files: {MEMORY.md: "- [A](a.md) — run with `--no-cache`\n- Staging listens on port 5433\n- Deploys happen on Tuesdays\n"}
findings:
  - "MEMORY.md:1 note [a.md] mentions `--no-cache`, which `a.md` does not"
  - "MEMORY.md:2 note has a list item that points to no memory, and so does 1 more"
