memories:
  a.md: {extends: [lost-parent.md], body: "See [[lost-sibling]] and [this](lost-file.md)."}
findings:
  - "a.md:6 warning [lost-parent.md] links to `lost-parent.md`, and no memory has that name"
  - "a.md:9 warning [lost-sibling] links to `lost-sibling`, and no memory has that name"
  - "a.md:9 warning [lost-file.md] links to `lost-file.md`, and no memory has that name"
