base: installed
shell: |
  cd "$MEMORY"
  rm feedback_low_dependency_functional.md
  sed -i.old /low_dependency/d MEMORY.md
  sed -i.old s/ExUnit/ESpec/g feedback_elixir_phoenix_conventions.md
findings:
  - feedback_elixir_phoenix_conventions.md note [rules] says nothing of `ExUnit`
  - feedback_low_dependency_functional.md note is missing
