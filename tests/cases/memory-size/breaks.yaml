shell: cd "$MEMORY"; seq 61 > long.md; seq 400 > longer.md; seq 401 > longest.md
findings:
  - "long.md note has 61 lines, over 60"
  - "longer.md note has 400 lines, over 60"
  - "longest.md note [compaction] has 401 lines, over 400: compaction is due"
