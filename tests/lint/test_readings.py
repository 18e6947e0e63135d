"""What a lint keeps of a large folder's files changes how long the next one takes, and nothing else."""

import os
import pickle
import random
import shutil

import pytest

from memvet import cache
from memvet.memory import document
from memvet.memory.readings import readings_kept
from memvet.memory.store import load_store
from tests.support.folders import TODAY, harness_folder, memory, write
from tests.support.linting import TOKEN
from tests.support.processes import report

BODIES = ["See [[m1]].", "See [[nowhere]].", "It is in `src/gone.py`.", f"Use {TOKEN}.", "One two three four " * 9]


@pytest.fixture
def folder(home):
    folder = harness_folder(home)
    write(folder, {"padding.md": memory("padding", "word\n" * 60_000), "a.md": memory("a")})
    return folder


def fronts(folder, home):
    with readings_kept(documents := load_store(folder).documents, home / "cache", "test"):
        return {one.path: one.front for one in documents}


@pytest.mark.parametrize("seed", range(2))
def test_findings_are_the_same_with_and_without_them(folder, home, seed):
    chance, kept = random.Random(seed), home / ".cache/memvet/readings"

    def edit():
        """The file keeps its times, as it does when a backup is restored."""
        name = f"m{chance.randrange(4)}"
        write(folder, {f"{name}.md": memory(name, chance.choice(BODIES), type=chance.choice(["user", "idea"]))})
        os.utime(folder / f"{name}.md", (0, 0))

    def damage():
        file = chance.choice(sorted(kept.iterdir()))
        file.write_bytes(file.read_bytes()[:-3] + b"xyz")

    def findings():
        return report("lint", f"--today={TODAY}", home=home)["findings"]

    for _ in range(8):
        edit()
    findings()
    for steps in ([edit] * 3, [edit, damage]):
        for step in steps:
            step()
        with_them = findings()
        shutil.rmtree(kept)
        assert with_them == findings() != []


def test_only_a_changed_file_is_read_again(folder, home, monkeypatch):
    before = fronts(folder, home)
    write(folder, {"b.md": memory("b")})
    texts, read = [], document.read_frontmatter
    monkeypatch.setattr(document, "read_frontmatter", lambda text: texts.append(text) or read(text))
    assert fronts(folder, home).items() >= before.items()
    assert texts == [memory("b")]


def test_nothing_is_kept_of_a_secret_or_of_a_deleted_file(folder, home):
    write(folder, {"secret.md": memory("b", description=TOKEN), "gone.md": memory("zugzwang")})
    fronts(folder, home)
    [file] = (home / "cache/readings").iterdir()
    assert (b"zugzwang" in file.read_bytes(), TOKEN.encode() in file.read_bytes()) == (True, False)
    (folder / "gone.md").unlink()
    fronts(folder, home)
    assert b"zugzwang" not in file.read_bytes()
    (folder / "padding.md").unlink()
    fronts(folder, home)
    assert not file.exists()


def test_the_cache_cannot_name_a_function_to_call(folder, home, monkeypatch):
    monkeypatch.setattr(cache, "load", lambda *_: pickle.dumps(os.getcwd))
    with pytest.raises(pickle.UnpicklingError, match="never stores"):
        fronts(folder, home)
