base: native
memories:
  colon.md: {description: "Decision: X over Y"}
  quoted-word.md: {description: '"Done" means deployed'}
  final-colon.md: {description: "Use it when:"}
  own-type.md: {type: decision}
files: {topic-1.md: "# Topic", topic-2.md: "# Topic"}
findings:
- "colon.md:3 note [description] has invalid YAML: the value of `description` holds a colon and is not quoted"
- 'quoted-word.md:3 warning [description] has invalid YAML: the value of `description` starts with " and is not quoted'
- "final-colon.md:3 warning [description] has invalid YAML: the value of `description` holds a colon and is not quoted"
- "own-type.md:4 note [type] has `type: decision`"
- topic-1.md:1 note has no frontmatter (1 more like it here)
