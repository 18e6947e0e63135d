- id: memvet
  name: memvet
  description: Check a memory folder that is kept in git.
  # Only rules whose result follows from the commit: the calendar or another repository should not block one.
  entry: memvet lint --select=frontmatter,orphan,broken-link,supersession-chain,index-overflow,secret,config-and-acks
  args: [--memory-dir=.]
  language: python
  # Deleting one file can break a link in another, and pre-commit lists no deleted files.
  always_run: true
  pass_filenames: false
