"""The cache never changes an answer, whatever happens to it or to the files."""

import os
import resource
import shutil
import sqlite3
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memvet.host.places import Where, find_places
from memvet.search import entry, sources
from memvet.search.ranking import Query, search
from tests.support.folders import harness_folder, memory, write
from tests.support.processes import memvet, run


def folders(places):
    return [*map(str, places.claude_dir.glob("projects/*/memory"))]


@pytest.fixture
def places(home):
    write(harness_folder(home), {"a.md": memory("a", "kiwi"), "b.md": memory("b", "lime")})
    return find_places(Where(home=str(home)))


@pytest.fixture
def settled(monkeypatch):
    """Search as if a minute had passed since the last write."""
    monkeypatch.setattr(sources, "time", SimpleNamespace(time_ns=lambda now=sources.time.time_ns: now() + 60 * 10**9))


@pytest.fixture
def reads(monkeypatch):
    """The names of the memories that searches have read."""
    names, read = [], entry.read
    monkeypatch.setattr(entry, "read", lambda path: names.append(os.path.basename(path)) or read(path))
    return names


def find(places, text, confined=False):
    found = sources.list_sources(folders(places), {}, confined=confined)
    return [
        hit.path
        for hit in search(Query(text, 50), found, lambda *_: True, f"{places.cache_dir}/search-all.sqlite").hits
    ]


def test_only_changed_files_are_read_again(places, settled, reads):
    assert find(places, "kiwi") == find(places, "kiwi") == ["a.md"]
    assert sorted(reads) == ["MEMORY.md", "a.md", "b.md"]
    write(places.memory_dir, {"c.md": "kiwi"})
    assert sorted(find(places, "kiwi")) == ["a.md", "c.md"]
    assert reads[3:] == ["c.md"]


def test_a_file_that_has_only_just_changed_is_not_trusted(places, reads, monkeypatch):
    changed = (places.memory_dir / "a.md").stat().st_ctime_ns
    monkeypatch.setattr(sources, "time", SimpleNamespace(time_ns=iter([changed + 1, changed + 2]).__next__))
    assert find(places, "kiwi") == find(places, "kiwi")
    assert reads.count("a.md") == 2


def test_an_edit_that_keeps_size_and_mtime_is_seen(places, settled):
    file = places.memory_dir / "a.md"
    before = file.stat()
    assert find(places, "kiwi") == ["a.md"]
    while file.stat().st_ctime_ns == before.st_ctime_ns:  # the test above covers an edit within one tick
        file.write_text(memory("a", "plum"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (find(places, "kiwi"), find(places, "plum")) == ([], ["a.md"])


def test_a_renamed_folder_is_seen_though_its_files_are_untouched(places, settled):
    write(places.memory_dir, {"sub/c.md": "plum"})
    assert find(places, "plum") == ["sub/c.md"]
    (places.memory_dir / "sub").rename(places.memory_dir / "archive/sub")
    assert find(places, "plum") == []


NAMES = st.sampled_from(["a.md", "b.md", "kiwi.md", "archive/a.md"])
TEXTS = st.lists(st.sampled_from(["kiwi", "limeJuice", "梨子", "plums"]), max_size=5).map(" ".join)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.sampled_from(["write", "write", "rename", "delete"]), NAMES, NAMES, TEXTS), max_size=8))
def test_an_updated_cache_answers_as_a_new_one_does(tmp_path_factory, steps):
    home = tmp_path_factory.mktemp("home")
    folder, places = harness_folder(home), find_places(Where(home=str(home)))
    for number, (action, name, other, text) in enumerate(steps):
        if action == "write":
            write(folder, {name: memory("n", text)})
        elif (folder / name).exists():
            (folder / name).unlink() if action == "delete" else (folder / name).rename(folder / other)
        uncached = places._replace(cache_dir=home / str(number))
        assert find(places, "kiwi juice 梨子") == find(uncached, "kiwi juice 梨子")


def run_sql(file, statement):
    with closing(sqlite3.connect(file)) as database, database:
        database.execute(statement)


def rot(file):
    before = file.stat()
    file.write_bytes(file.read_bytes()[:4096].ljust(before.st_size, b"\xff"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_text("not a database"),
        lambda file: os.truncate(file, 0),
        lambda file: os.truncate(file, 5000),
        lambda file: run_sql(file, "DROP TABLE words"),
        lambda file: run_sql(file, "UPDATE memories SET archived = 1"),
        lambda file: shutil.rmtree(file.parent),
        lambda file: file.rename(file.with_suffix(".killed.draft")),
        rot,
    ],
)
def test_a_damaged_cache_heals(places, settled, reads, damage):
    find(places, "kiwi")
    [file] = places.cache_dir.iterdir()
    damage(file)
    assert find(places, "kiwi") == ["a.md"]
    reads.clear()
    assert find(places, "lime") == ["b.md"]
    assert (reads, list(places.cache_dir.iterdir())) == ([], [file])


def test_the_cache_is_private(home, places):
    run("sh", "-c", 'umask 0; exec "$@"', "sh", sys.executable, "-m", "memvet", "search", "kiwi", home=home)
    assert places.cache_dir.stat().st_mode & 0o777 == 0o700
    assert {path.stat().st_mode & 0o777 for path in places.cache_dir.iterdir()} == {0o600}


def test_search_works_where_no_cache_can_be_made(home, places):
    (home / ".cache").write_text("a file in the way")
    assert find(places, "kiwi") == ["a.md"]


def test_an_old_cache_that_cannot_be_replaced_still_gives_a_fresh_answer(places, settled):
    find(places, "kiwi")
    [file] = places.cache_dir.iterdir()
    before = file.read_bytes()
    write(places.memory_dir, {"c.md": "plum"})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        found = find(places, "plum")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (found, file.read_bytes(), list(places.cache_dir.iterdir())) == (["c.md"], before, [file])


def test_parallel_searches_each_see_their_own_write(home, places):
    memvet("model", "--off", home=home)

    def write_then_search(number):
        write(places.memory_dir, {f"n{number}.md": memory("n", f"fruit{number}x")})
        return memvet("search", f"fruit{number}x", home=home)

    with ThreadPoolExecutor(8) as pool:
        for number, done in enumerate(pool.map(write_then_search, range(16))):
            assert (done.returncode, done.stderr) == (0, "")
            assert f"n{number}.md" in done.stdout


def test_a_confined_search_follows_no_symlink_out(home, places, settled):
    folder = places.memory_dir
    write(home, {"private/diary.md": "plum"})
    write(folder, {".git/config": "plum", "sub/own.md": "plum"})
    (folder / "archive").rmdir()
    links = {"out.md": home / "private/diary.md", "dot.md": ".git/config", "in.md": "sub/own.md"}
    for name, target in (links | {"archive": home / "private", "door": home / "private"}).items():
        (folder / name).symlink_to(target)
    assert sorted(find(places, "plum")) == ["dot.md", "in.md", "out.md", "sub/own.md"]
    assert sorted(find(places, "plum", confined=True)) == ["in.md", "sub/own.md"]
    listed = sources.list_sources(folders(places), {}, confined=True).values()
    assert (str(folder), "archive/diary.md") not in listed
