memories:
  a.md: {related: [~/other/b.md, ~/other/old.md], body: "See [[~/other/b]]."}
files:
  ~/other/b.md: A fact.
  ~/other/archive/old.md: An old fact.
