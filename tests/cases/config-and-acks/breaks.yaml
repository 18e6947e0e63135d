files:
  memvet.toml: |
    archive_day = 365
    ignore = ["orphans", "hooks-registered"]
  memvet-acks.jsonl: |
    <<<<<<< HEAD
    {"id": "0123456789ab", "reason": "ours"}
    =======
    >>>>>>> theirs
  ~/.claude/memvet/acks.jsonl: "\n[1]\n"
findings:
- memvet.toml error has the unknown key `archive_day`. Did you mean `archive_days`? It names `orphans`, which is not a rule. Did you mean `orphan`?
- memvet.toml note [hooks-registered] cannot turn off `hooks-registered`, which checks the install
- memvet-acks.jsonl:1 error has merge-conflict markers
- ~/.claude/memvet/acks.jsonl:2 error has a line that is not a JSON object with "id", "reason" and perhaps "until" (YYYY-MM-DD)
