memories: {db.md: }
files:
  db (conflicted copy 2027-01-04).md: A copy
  db (laptop's conflicted copy 2027-01-04).md: A copy
  db.sync-conflict-20270104-101500-ABCDEF1.md: A copy
  MEMORY 2.md: A copy
findings:
- db (conflicted copy 2027-01-04).md warning is a copy of `db.md` that a sync conflict has left
- db (laptop's conflicted copy 2027-01-04).md warning is a copy of `db.md` that a sync conflict has left
- db.sync-conflict-20270104-101500-ABCDEF1.md warning is a copy of `db.md` that a sync conflict has left
- MEMORY 2.md warning is a copy of `MEMORY.md` that a sync conflict has left
