base: by-hand
shell: |
  cd "$MEMORY"
  rm feedback_elixir_phoenix_conventions.md
  sed -i.old 's/type: feedback/type: user/' feedback_low_dependency_functional.md
findings:
  - feedback_elixir_phoenix_conventions.md error is missing
  - feedback_low_dependency_functional.md error [type] is not of type `feedback`
