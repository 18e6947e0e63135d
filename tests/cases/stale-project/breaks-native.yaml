base: native
memories:
  modified.md: {type: project, created: , modified: "2027-01-01T10:00:00.000Z", description: The move is in progress}
  mtime.md: {type: project, created: , body: "- [ ] Rotate the keys"}
  committed.md: {type: project, created: }
  confirmed.md: {type: project, created: , modified: "2027-01-01T10:00:00.000Z", verified_at: 2027-02-20}
  recent.md: {type: project, created: 2026-01-01, modified: "2027-02-20T10:00:00.000Z"}
shell: |
  cd "$MEMORY" && touch -t 202701101200 mtime.md && git init -q && git add committed.md
  GIT_COMMITTER_DATE=2027-01-20T12:00:00 git commit -qm memory
findings:
- modified.md:1 warning was last changed 59 days ago, and still says “in progress”
- mtime.md:1 warning was last changed 50 days ago, and still says “[ ]”
- committed.md:1 note was last changed 40 days ago
