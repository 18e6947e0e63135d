memories: {listed.md: , unlisted.md: , only-in-code.md: , only-in-a-comment.md: , archive/retired.md: , behind-a-lost-sub-index.md: }
files:
  MEMORY.md: |
    - [Listed](listed.md) — hook
    - [Gone](gone.md) — hook
    - bare-and-gone.md — hook
    - [Retired](retired.md) — hook

    Write lines like `- [Title](only-in-code.md) — hook`.

    <!-- - [Hidden](only-in-a-comment.md) -->
  MEMORY-unlinked.md: "- [B](behind-a-lost-sub-index.md)"
findings:
  - "unlisted.md warning is not in the index"
  - "only-in-code.md warning is not in the index"
  - "only-in-a-comment.md warning is not in the index"
  - "behind-a-lost-sub-index.md warning is not in the index"
  - "MEMORY.md:2 warning [gone.md] lists `gone.md`, which does not exist"
  - "MEMORY.md:3 warning [bare-and-gone.md] lists `bare-and-gone.md`, which does not exist"
  - "MEMORY.md:4 warning [retired.md] lists `retired.md`, which is in archive/"
