base: by-hand
shell: cd "$MEMORY" && mv feedback_elixir_phoenix_conventions.md archive/
