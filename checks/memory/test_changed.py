"""Which memories a change to the code may have made untrue."""

from pathlib import Path

from memvet.engine import Flag, NotApplicable, rule
from memvet.engine.results import CHANGED_CODE
from memvet.engine.target import Options
from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.store import Store
from memvet.references.changed import mentions_of_changed


@rule(CHANGED_CODE, severity="note")
def test_memories_about_changed_files_are_named(
    store: Store, host: Host, places: Places, options: Options, flag: Flag
) -> None:
    """No memory is about a file that has just changed: whoever made the change knows best whether it still holds.

    It runs only under `lint --changed=REF`, and compares the work tree with the commit at which the branch left REF.
    Its findings are notes, so a pre-push hook shows them without stopping the push.
    """
    if not options.changed_since:
        raise NotApplicable("--changed was not given")
    places = places._replace(dev_dir=Path(options.changed_in or places.dev_dir))
    for spot, path in mentions_of_changed(flag.each(store.live), host, places, options.changed_since):
        message = f"mentions `{path}`, which has changed since {options.changed_since}"
        flag(spot, message, fix="Read it again, and correct it if it no longer holds.", subject=path)
