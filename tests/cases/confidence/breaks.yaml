memories:
  a.md: {body: "Use RS256. [confidence: certain]\nUse Redis. [confidence: established]"}
findings:
  - "a.md:8 note [certain] has the unknown confidence tier `certain`"
  - "a.md:9 note [established] calls something established, with no reference"
