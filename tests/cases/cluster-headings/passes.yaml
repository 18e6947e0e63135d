base: by-hand
files:
  MEMORY.md: |
    ## Me (user)
    ## Feedback
    ## Shop (project)
    ## Blog (project)
    ## Links (reference)
    ## Archive lifecycle
