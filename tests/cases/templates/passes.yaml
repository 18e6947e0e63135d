base: by-hand
shell: echo '## A part of my own' >> "$MEMORY/_templates/project.md"
