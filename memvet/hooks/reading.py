"""After the model reads a memory: say what lint has proven against it."""

import os

from memvet.hooks.event import Event, Harness


def after_read(harness: Harness, event: Event) -> str:
    read = os.path.join(event.cwd, (event.tool_input or {}).get("file_path", ""))
    if not read.endswith(".md"):  # most reads are of code, and are done with before anything else is imported
        return ""
    from memvet.display import displayable
    from memvet.hooks.notes import changing_notes
    from memvet.hooks.recall import cached_warnings, view_of
    from memvet.hooks.written import inside
    from memvet.probe.memory import ARCHIVE, is_memory
    from memvet.search.warnings import one_line

    if not (view := view_of(harness, event.start_dir)):
        return ""
    for folder in view.folders:
        path = inside(folder, read)
        if path and is_memory(path) and not path.startswith(f"{ARCHIVE}/"):
            if not event.agent_id:  # what a sub-agent reads does not reach the session
                with changing_notes(harness, event) as notes:
                    notes.met = list(dict.fromkeys([*(notes.met or ()), f"{folder}/{path}"]))
            warning = one_line(cached_warnings(harness, event, view, [(folder, path)])[folder, path])
            return warning and f"[memory check] {displayable(path)} is partly out of date. {warning}"
    return ""
