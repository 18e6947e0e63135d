files:
  MEMORY.md: "- [Hub](hub.md)"
  hub.md: "See [[detail]] and [more](more.md)."
  detail.md: "---\nindex: false\n---\n"
  more.md: "---\nmetadata:\n  index: false\n---\n"
  hub (conflicted copy 2027-01-04).md: A copy
  MEMORY 2.md: A copy
