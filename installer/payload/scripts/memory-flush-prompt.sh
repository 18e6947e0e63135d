#!/bin/sh
# Installed by memvet. Claude Code runs this with the name of a hook event.
python={{python|sh}}
state={{account_dir|sh}}

"$python" -I -c 'from memvet.hooks import main; main()' {{home|sh}} {{claude_dir|sh}} {{memory_dir|sh}} "$state" "$@"
status=$?
[ "$status" = 0 ] || [ "$status" = 2 ] && exit "$status" # 2 is a usage message, never given to the client

# The environment is broken. A hook must never get in the way, so the person is told once, at the start.
[ "$1" = sessionstart ] && printf '%s\n' {{python_is_gone|sh}}
log=$state/hook-errors.log
problem="$python is gone, or cannot run memvet; run the installer again"
if [ -z "$MEMVET_CHECK$MEMVET_REHEARSAL" ] && ! grep -qsF -- "$problem" "$log"; then
    { mkdir -p "$state" && printf '%s %s %s\n' "$(date +%Y-%m-%dT%H:%M:%S)" "$1" "$problem" >>"$log"; } 2>/dev/null
fi
exit 0
