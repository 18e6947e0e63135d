"""Keep the full-text index up to date with the files, and cache it between searches.

A cache file is never edited. An update happens in memory, and the result is renamed over the old file. So searches need
no locks, a killed one leaves nothing half-written, and one that cannot write (a sandbox, a full disk) still answers.
"""

import os
import sqlite3
import unicodedata
from collections.abc import Callable
from contextlib import closing, suppress
from itertools import chain
from zlib import crc32

from memvet import __version__
from memvet.atomic import replacing
from memvet.display import counted
from memvet.errors import CannotCheck
from memvet.probe.files import names_in
from memvet.probe.memory import is_index
from memvet.search.sources import Source
from memvet.search.words import TOKENIZER, indexed

# `memories` is joined to every match, so the bulky text is kept apart from it. `words` keeps no text of its own.
_SCHEMA = f"""
CREATE TABLE memories (
    id INTEGER PRIMARY KEY, stamp INTEGER, path, type, day, archived, problem, repository, about, is_index
);
CREATE INDEX files ON memories (stamp);
CREATE INDEX troubled ON memories (id) WHERE problem != '';
CREATE TABLE texts (id INTEGER PRIMARY KEY, name, description, other_values, body, body_line);
CREATE VIRTUAL TABLE words USING fts5 (title, description, body, content = '', tokenize = "{TOKENIZER}");
"""
_ADD_MEMORY = """
INSERT INTO memories VALUES (NULL, :stamp, :path, :type, :day, :archived, :problem, :repository, :about, :is_index)
"""
_ADD_TEXT = "INSERT INTO texts VALUES (:id, :name, :description, :other_values, :body, :body_line)"
_ADD_WORDS = "INSERT INTO words (rowid, title, description, body) VALUES (?, ?, ?, ?)"
# FTS5 takes commands as inserts. A table with no text of its own has to be told which words a deleted row had.
_REMOVE_WORDS = "INSERT INTO words (words, rowid, title, description, body) VALUES ('delete', ?, ?, ?, ?)"
_TEXTS = "SELECT path, name, description, other_values, body FROM memories JOIN texts USING (id) WHERE id = ?"
_RECIPE = ("memory/words.py", "search/entry.py", "search/index.py", "search/words.py", "secrets.py")


class TooFarBehind(Exception):
    """More files have changed than the caller has time to read."""


def consult[T](
    file: str, sources: dict[int, Source], ask: Callable[[sqlite3.Connection], T], most: int = 0, *, save: bool = True
) -> T:
    """Put a question to the index of these sources. `most`, unless it is 0, limits how many files may be read."""
    try:
        with closing(_current_index(file, _load_cache(file, _edition()), sources, most, save)) as index:
            return ask(index)
    except sqlite3.DatabaseError:
        with suppress(OSError):
            if save:
                os.unlink(file)
        with closing(_current_index(file, None, sources, most, save)) as index:
            return ask(index)


def _current_index(
    file: str, cached: sqlite3.Connection | None, sources: dict[int, Source], most: int, save: bool
) -> sqlite3.Connection:
    """The cached index if it holds exactly these sources; else an updated copy, which becomes the cache."""
    known = {stamp for (stamp,) in cached.execute("SELECT stamp FROM memories")} if cached else set()
    if cached and known == sources.keys():
        return cached
    if most and len(sources.keys() - known) > most:
        raise TooFarBehind
    index = sqlite3.connect(":memory:")
    if cached:
        with closing(cached):
            cached.backup(index)
    else:
        _create(index)
    with index:
        _remove(index, known - sources.keys())
        _add(index, {stamp: source for stamp, source in sources.items() if stamp not in known})
    if save:
        _save_cache(index, file, _edition())
    return index


def _load_cache(file: str, edition: int) -> sqlite3.Connection | None:
    """The cache, read-only, or None when there is none that can be trusted."""
    with suppress(OSError, sqlite3.Error):
        info = os.lstat(file)
        if info.st_mtime == _seal(edition) and info.st_uid == os.getuid():
            return _connect(file, "mode=ro&immutable=1")
    return None


def _save_cache(index: sqlite3.Connection, file: str, edition: int) -> None:
    """Store the index where only its owner can read it, if it can be stored at all."""
    folder, name = os.path.split(stem := os.path.splitext(file)[0])
    with suppress(OSError, sqlite3.Error):
        os.makedirs(folder, 0o700, exist_ok=True)
        # A killed search leaves its draft. Deleting that of a running one only stops it from saving.
        for other in names_in(folder):
            if other.startswith(f"{name}.") and other.endswith(".draft"):
                with suppress(FileNotFoundError):
                    os.unlink(f"{folder}/{other}")
        with replacing(file, f"{stem}.{os.urandom(6).hex()}.draft") as draft:
            os.close(os.open(draft, os.O_CREAT | os.O_EXCL, 0o600))
            with closing(_connect(draft, "mode=rw")) as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                index.backup(copy)
            os.utime(draft, (_seal(edition), _seal(edition)))


def _connect(file: str, options: str) -> sqlite3.Connection:
    """Every byte of the path is escaped, because importing `urllib` would take a tenth of a hook's time."""
    return sqlite3.connect(f"file:%{os.fsencode(file).hex('%')}?{options}", uri=True)


def _seal(edition: int) -> int:
    """The mtime that a finished cache is given. Any later write resets it, exposing damage that SQLite would miss."""
    return 10**9 + edition % 10**8 * 2  # in the past, and an even second, which every file system can store


def _edition() -> int:
    """A checksum of the code and the libraries that build the index, so that an upgrade never reuses an old cache."""
    code = b""
    for name in _RECIPE:
        with open(f"{os.path.dirname(__file__)}/../{name}", "rb") as module:
            code += module.read()
    return crc32(code + f"{__version__} {unicodedata.unidata_version} {sqlite3.sqlite_version}".encode())


def _create(index: sqlite3.Connection) -> None:
    try:
        index.executescript(_SCHEMA)
    except sqlite3.OperationalError as error:
        raise CannotCheck(f"search needs SQLite with FTS5, and this Python's says: {error}") from None


def _remove(index: sqlite3.Connection, stamps: set[int]) -> None:
    index.execute("PRAGMA secure_delete = ON")
    rows = (index.execute("SELECT id FROM memories WHERE stamp = ?", [stamp]).fetchall() for stamp in stamps)
    for (id,) in chain.from_iterable(rows):
        index.execute(_REMOVE_WORDS, [id, *_words(index, id)])
        index.execute("DELETE FROM texts WHERE id = ?", [id])
        index.execute("DELETE FROM memories WHERE id = ?", [id])


def _add(index: sqlite3.Connection, sources: dict[int, Source]) -> None:
    from memvet.search.entry import read_entries

    for stamp, source in counted(sources.items(), "indexing"):
        for entry in read_entries(*source):
            row = {"stamp": stamp, "is_index": is_index(entry.path), **entry._asdict()}
            id = index.execute(_ADD_MEMORY, row).lastrowid
            index.execute(_ADD_TEXT, {"id": id, **entry._asdict()})
            index.execute(_ADD_WORDS, [id, *_words(index, id)])


def _words(index: sqlite3.Connection, id: int | None) -> list[str]:
    path, name, description, other_values, body = index.execute(_TEXTS, [id]).fetchone()
    title = name if is_index(path) else f"{path.removesuffix('.md')} {name}"
    return [indexed(text) for text in (title, description, f"{other_values} {body}")]
