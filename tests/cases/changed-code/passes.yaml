memories:
  a.md: {body: The totals are in `src/tax.py`.}
files: {~/Development/src/cart.py: old, ~/Development/src/tax.py: old}
shell: cd "$DEV" && git init -q && git add . && git commit -qm one && echo new >src/cart.py && git commit -qam two
changed: HEAD~1
