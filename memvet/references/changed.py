"""Find the memories that mention or cite a file which has changed since some revision."""

from collections.abc import Iterable, Iterator

from memvet.host import Host
from memvet.host.places import Places
from memvet.memory.document import Memory, Spot
from memvet.probe.cited import changed_since
from memvet.probe.files import without_tilde
from memvet.references.cache import asking
from memvet.references.citations import citations, cited_mention
from memvet.references.extract import mentions, tail_of
from memvet.references.scope import Codebases, no_dev_folder, roots_for


def mentions_of_changed(memories: Iterable[Memory], host: Host, places: Places, ref: str) -> Iterator[tuple[Spot, str]]:
    """Each mention of a file that differs between `ref` and the work tree, with that file's path in its repository.

    A folder or a glob counts only under `cites`, since nearly every change is in some folder that a text mentions.
    """
    home = str(places.home)
    named: dict[Memory, list[tuple[int, str]]] = {}
    for memory in memories:
        own = [each for each in mentions(memory) if each.reference.is_file]
        own += [cited_mention(memory, name) for name in citations(memory)]
        named[memory] = [(each.line, without_tilde(tail_of(each.reference.subject), home)) for each in own]
    patterns = list({pattern for own in named.values() for _, pattern in own})
    with asking(places):
        if not (answer := host.call(changed_since, roots_for(named, places), patterns, ref)):
            raise no_dev_folder(places)
    projects = Codebases(answer["projects"], home)
    for memory, lines in named.items():
        found = [(line, match) for line, pattern in sorted(lines) for match in answer["matches"][pattern]]
        if found and (scope := projects.scope(memory, [])):
            for line, match in found:
                if scope.projects >> match["project"] & 1:
                    yield Spot(memory.path, line), match["changed"]
