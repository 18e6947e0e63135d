base: native
files:
  debugging.md: "# Debugging\n\nRestart the proxy first.\n"
  README.md: "What this folder is for.\n"
findings:
  - "debugging.md:1 note has no frontmatter"
