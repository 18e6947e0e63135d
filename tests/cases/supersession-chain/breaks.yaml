memories:
  unarchived.md: {superseded_by: new-1.md}
  new-1.md: {updates: [unarchived.md]}
  archive/unmarked.md:
  new-2.md: {updates: [unmarked.md]}
  archive/unclaimed.md: {superseded_by: new-3.md}
  new-3.md:
  archive/indexed.md: {superseded_by: new-4.md}
  new-4.md: {updates: [indexed.md]}
  archive/leads-nowhere.md: {superseded_by: missing.md}
  new-5.md: {updates: [never-was.md], created: 2026-09-02}
  rival.md: {updates: [indexed.md]}
shell: echo "- [Old](indexed.md)" >> "$MEMORY/MEMORY.md"
findings:
  - "unarchived.md:6 warning [new-1.md] is superseded by `new-1.md`, but is not in archive/, and is still in the index"
  - "archive/unmarked.md:1 warning [new-2.md] is superseded by `new-2.md`, but does not say so in `superseded_by`"
  - "archive/unclaimed.md:6 warning [new-3.md] is superseded by `new-3.md`, but that file does not list it under `updates`"
  - "archive/indexed.md:6 warning [new-4.md] is superseded by `new-4.md`, but is still in the index"
  - "archive/indexed.md:6 warning [rival.md] is superseded by `rival.md`, but also by `new-4.md`"
  - "archive/leads-nowhere.md:6 warning [missing.md] has `superseded_by: missing.md`, and there is no such memory, live or archived"
  - "new-5.md:6 warning [never-was.md] has `updates: never-was.md`, and there is no such memory, live or archived"
