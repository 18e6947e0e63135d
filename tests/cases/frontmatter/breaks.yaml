memories:
  no-type.md: {type: ~}
  odd-type.md: {type: idea}
  no-description.md: {description: '""'}
  list-description.md: {description: [a, b]}
  no-created.md: {created: ~}
  adopted.md: {created: ~, adopted_from: somewhere.md}
  two-successors.md: {superseded_by: [a.md, b.md]}
  typo.md: {superceded_by: a.md}
files:
  unclosed.md: "---\nname: x\n\nA fact.\n"
  tabs.md: "---\nname: x\ndescription: y\nmetadata:\n\ttype: user\n---\n"
  aliases.md: "---\nname: &n x\ndescription: *n\n---\n"
  deep.md: "---\nname: x\nextra: [[[[[[[x]]]]]]]\n---\n"
findings:
  - "no-type.md:1 error [type] has no `type`"
  - "odd-type.md:4 error [type] has `type: idea`"
  - "no-description.md:3 error [description] has an empty `description`"
  - "list-description.md:3 error [description] has the wrong kind of value for `description`"
  - "no-created.md:1 warning [created] has no `created` date"
  - "adopted.md:1 note [created] has no `created` date"
  - "two-successors.md:6 error [superseded_by] has the wrong kind of value for `superseded_by`"
  - "typo.md:6 warning [superceded_by] has the unknown key `superceded_by`"
  - "unclosed.md:1 error has frontmatter that is never closed"
  - "tabs.md:5 error has invalid YAML: found character that cannot start any token"
  - "aliases.md:2 error has frontmatter that uses YAML anchors or aliases"
  - "deep.md:3 error has frontmatter that is nested more than 6 levels deep"
