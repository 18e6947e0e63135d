"""The memories that mention what has changed since a revision."""

import pytest

from memvet.errors import CannotCheck
from memvet.host import LOCAL
from memvet.host.places import Where, find_places
from memvet.memory.document import Memory
from memvet.references.changed import mentions_of_changed
from tests.support.folders import write


def changed(place, ref, **texts):
    memories = [Memory.from_text(name, text) for name, text in texts.items()]
    found = mentions_of_changed(memories, LOCAL, find_places(Where(home=str(place.home))), ref)
    return [(*spot, path) for spot, path in found]


def test_commits_and_edits_count_and_folders_only_when_cited(place):
    base = place.commit("shop", ["src/a.py", "src/b.py", "src/c.py", "db/d.sql"])
    place.commit("shop", {"db/d.sql": "new\n"}, delete=["src/a.py"])
    write(place.dev, {"shop/src/b.py": "edited\n"})
    (place.dev / "shop/src/c.py").touch()
    place.commit("blog", ["src/b.py"])
    texts = {"one": "`src/` has `src/a.py:3`,\nb.py and `src/c.py`.", "two": "---\ncites: [db/*.sql]\n---\n"}
    assert changed(place, base, **texts, three="In blog, see `src/b.py`.") == [
        ("one", 1, "src/a.py"),
        ("one", 2, "src/b.py"),
        ("two", 2, "db/d.sql"),
    ]


@pytest.mark.parametrize("ref", ["no-such-branch", "--all"])
def test_an_unknown_revision_is_named(place, ref):
    place.commit("shop", ["src/a.py"])
    with pytest.raises(CannotCheck, match=f"has a revision called {ref}"):
        changed(place, ref, one="`src/a.py`")
