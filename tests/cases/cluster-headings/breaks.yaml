base: by-hand
files:
  MEMORY.md: |
    ## About the user (user)
    ## Workflow preferences (feedback)
    Active projects (project)
    ```
    ## External references (reference)
    ```
findings:
  - MEMORY.md error [project] has no cluster for `project` memories
  - MEMORY.md error [reference] has no cluster for `reference` memories
  - MEMORY.md warning [Archive lifecycle] has no `## Archive lifecycle`
