"""Nothing disappears from a memory folder unnoticed, whoever writes there."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memvet.engine import Flag, NotApplicable, NotVerified, rule
from memvet.engine.repair import Repair
from memvet.engine.results import Finding
from memvet.host import Host
from memvet.host.places import Places
from memvet.probe.versions import find_losses

if TYPE_CHECKING:
    from memvet.edit.plan import Plan


def restore(plan: Plan, findings: Sequence[Finding]) -> None:
    from memvet.edit.restoring import restore_losses

    restore_losses(plan, {(finding.path, finding.subject) for finding in findings})


@rule("lost-memory", repair=Repair(restore, "content", is_batched=True))
def test_nothing_has_been_lost(host: Host, places: Places, flag: Flag) -> None:
    """Nothing has been lost: the client deletes memories and rewrites indexes, and says nothing.

    The folder is compared with the earlier versions that memvet keeps on this machine for 90 days. It reports a memory
    that has vanished or been emptied, and an index that has lost most of its lines. A memory that was archived,
    renamed, merged word for word into another, moved by `memvet move` or deleted on expiry is not lost, and neither
    is one that belongs to another git branch.
    """
    try:
        found = host.call(find_losses, str(places.state_dir), str(places.memory_dir))
    except (OSError, ValueError) as error:
        raise NotVerified(f"the earlier versions cannot be read: {error}") from None
    if found is None:
        raise NotApplicable("memvet has recorded no earlier versions of this folder yet")
    watched, losses = found
    flag.each(range(watched))
    for _, path, what, mark in losses:
        flag(path, what, fix="Restore it with `memvet fix`, or accept the loss with `memvet ack`.", subject=mark)
