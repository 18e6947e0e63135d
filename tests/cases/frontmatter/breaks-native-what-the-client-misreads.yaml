base: native
memories:
  colon.md: {description: "Decision: X over Y"}
  quoted-word.md: {description: '"Done" means deployed'}
  final-colon.md: {description: "Use it when:"}
  end.md: {description: "The cache was turned off in PR #7"}
  most.md: {description: "PR #7 turned the cache off"}
  own-type.md: {type: decision}
files: {topic-1.md: "# Topic", topic-2.md: "# Topic"}
findings:
- "end.md:3 note [description] loses the end of its `description`: YAML takes the text after ` #` for a comment"
- "most.md:3 warning [description] loses the end of its `description`: YAML takes the text after ` #` for a comment"
- 'quoted-word.md:3 warning [description] has invalid YAML: the value of `description` starts with " and is not quoted'
- "final-colon.md:3 warning [description] has invalid YAML: the value of `description` holds a colon and is not quoted"
- "own-type.md:4 note [type] has `type: decision`"
- topic-1.md:1 note has no frontmatter (1 more like it here)
