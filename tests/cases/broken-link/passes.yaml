memories:
  archive/old.md:
  b.md:
  a.md:
    related: [b]
    derives: old.md
    body: "[[old]], [[b|alias]], [[b#part]], `[[in code]]`, if [[ -f x ]], [[1, 2]], [readme](README.md), [x](docs/x.md)"
