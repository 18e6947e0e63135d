memories: {a.md: {body: "Build with --no-cache."}}
files: {MEMORY.md: "_Facts about the build._\n\n- Notes on the build:\n  - [A](a.md) — run with `--no-cache`\n"}
