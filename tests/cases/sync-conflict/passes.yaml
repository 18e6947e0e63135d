memories: {phase.md: , phase 2.md: , merge-conflict-habits.md: }
files: {sprint 3.md: There is no sprint.md}
