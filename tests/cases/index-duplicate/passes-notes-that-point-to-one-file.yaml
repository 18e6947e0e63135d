memories: {a.md: }
files: {MEMORY.md: "- [A](a.md) — one\n- The build is slow: see [A](a.md)\n"}
