memories: {a.md: , b.md: }
files: {MEMORY.md: "- [a.md](a.md) — one\n- [B](b.md) — refines [A](a.md)\n\nStart with [A](a.md).\n"}
