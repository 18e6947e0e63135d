base: by-hand
files:
  ~/.local/state/memvet/hook-errors.log: "stop: disk full\n"
shell: touch -t 202702211200 .local/state/memvet/hook-errors.log
findings:
  - "~/.local/state/memvet/hook-errors.log:1 note [error 1] records: stop: disk full"
