memories:
  b.md:
  c.md: {name: "Tabs, not spaces"}
  a.md: {related: "b, c", extends: '"[[b]], [[c]]"', derives: none, body: "Add a [[bin]] table, or [[tool.mypy.overrides]]."}
  d.md: {related: "Tabs, not spaces"}
