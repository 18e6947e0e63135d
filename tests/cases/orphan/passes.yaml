memories: {a.md: , topic/b.md: , c.md: , archive/old.md: }
files:
  MEMORY.md: |
    Lines look like `- [Title](file.md) — hook`. The rules are in `CLAUDE.md`, and in [the docs](https://example.org/x.md).

    - [A](a.md) — see also notes.md in the repository
    - [Topic](topic/MEMORY.md)
    - [Shop](MEMORY-shop.md)
    - [Finished work](archive/)
  topic/MEMORY.md: "- [B](b.md)"
  MEMORY-shop.md: "- [C](c.md)\n- [Back](MEMORY.md)"
