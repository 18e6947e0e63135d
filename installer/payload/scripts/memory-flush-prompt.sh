#!/bin/sh
# Installed by memvet. Claude Code runs this with the name of a hook event.
python={{python|sh}}
state={{state_dir|sh}}

if [ ! -x "$python" ]; then
    # A hook must never get in the way. `memvet verify` shows this log.
    log=$state/hook-errors.log
    problem="$python is gone; run the installer again"
    if [ -z "$MEMVET_CHECK" ] && ! grep -qsF -- "$problem" "$log"; then
        { mkdir -p "$state" && printf '%s %s %s\n' "$(date +%Y-%m-%dT%H:%M:%S)" "$1" "$problem" >>"$log"; } 2>/dev/null
    fi
    exit 0
fi
exec "$python" -I -c 'from memvet.hooks import main; main()' {{home|sh}} {{claude_dir|sh}} {{memory_dir|sh}} "$state" "$@"
