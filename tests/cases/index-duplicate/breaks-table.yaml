memories: {a.md: }
files: {MEMORY.md: "| File | Hook |\n|---|---|\n| [A](a.md) | one |\n| [A](a.md) | two |\n"}
findings:
  - "MEMORY.md:4 note [a.md] lists `a.md` again, after MEMORY.md:3"
