memories: {a.md: }
files: {MEMORY.md: "- [A](a.md) — one\n- [A again](./a.md) — two\n"}
findings:
  - "MEMORY.md:2 note [a.md] lists `a.md` again, after MEMORY.md:1"
