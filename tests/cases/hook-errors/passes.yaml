base: by-hand
files:
  ~/.local/state/memvet/hook-errors.log: "\n"
