memories:
  a.md: {related: [~/other/b.md], body: "See [[~/other/c]]."}
findings:
  - "a.md:6 warning [~/other/b.md] links to `~/other/b.md`, and no memory has that name"
  - "a.md:9 warning [~/other/c] links to `~/other/c`, and no memory has that name"
