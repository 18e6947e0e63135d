memories: {memory-leak.md: }
files: {MEMORY-topic.md: "- [Leak](memory-leak.md)", notes.txt: Notes, lint-reports/2027-01-01.md: A report}
