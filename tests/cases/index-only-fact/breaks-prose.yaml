memories: {a.md: }
files:
  MEMORY.md: |
    # Memory

    Staging listens on port 5433,
    and nowhere else.

    - [A](a.md) — hook

    **Deploys** happen on Tuesdays only.
findings:
  - "MEMORY.md:3 note [prose] has a sentence that points to no memory, and so does 1 more"
