memories: {a.markdown: , b.MD: , c.md.txt: , MEMORY-leak-in-worker.md: }
findings:
- a.markdown warning is not read as a memory, because its name ends in `.markdown`
- b.MD warning is not read as a memory, because its name ends in `.MD`
- c.md.txt warning is not read as a memory, because its name ends in `.md.txt`
- MEMORY-leak-in-worker.md warning is a memory, but its name makes it a sub-index
