memories: {a.md: , b.md: }
files:
  MEMORY.md: |
    # What I know about the shop

    One line for each topic, with the details
    in its own file. Keep it short.

    _Role, expertise and lasting preferences._

    The long story of the move to Postgres is told
    in [a file](a.md).

    - Why the deploys moved to Tuesdays, and who decided:
      [B](b.md)
