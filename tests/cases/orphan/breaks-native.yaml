base: native
files:
  MEMORY.md: "- [Hub](hub.md)"
  hub.md: See [[linked]].
  linked.md: A fact.
  hidden.md: "---\nindex: false\n---\n"
  sessions/1.md: A log
  sessions/2.md: A log
  MEMORY-leak.md: A fact.
findings:
- linked.md note is not in the index, though a listed memory links to it
- "hidden.md warning has `index: false`, and no listed memory links to it"
- sessions/1.md note is not in the index (1 more like it here)
- MEMORY-leak.md warning [index] is taken for an index, and MEMORY.md does not lead to it
