#!/bin/sh
# Installed by memvet. The weekly lint: exits 0 if clean, 1 with findings, 2 if it or the hooks are broken.
# With --check it only shows that the linter starts.
python={{python|sh}}
reports={{memory_dir|sh}}/lint-reports

# Once this much can be imported, memvet can report on any other failure by itself.
if errors=$("$python" -I -c 'import memvet.edit.reports' 2>&1); then
    exec "$python" -I -m memvet weekly --home={{home|sh}} --claude-dir={{claude_dir|sh}} "$@"
fi

problem="The lint could not run: memvet's interpreter is gone, or cannot import memvet. Run the installer again."
printf '%s\n' "$problem ($python)" >&2
case " $* " in *" --check "*) exit 2 ;; esac
[ -z "$MEMVET_REHEARSAL" ] || exit 2 # `memvet verify` is trying this script out
cause=$(printf '%s\n' "$errors" | tail -n 1)
today=$(date +%Y-%m-%d)
mkdir -p "$reports" && printf '# Memory lint — %s\n\n%s\n\n    %s\n' "$today" "$problem" "$cause" >"$reports/$today.md"
exit 2
