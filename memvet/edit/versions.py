"""Record the earlier versions of memory folders, for `memvet.probe.versions` to read. No secret is ever stored."""

import os
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from sqlite3 import Connection

from memvet.probe.files import names_in
from memvet.probe.memory import LOG
from memvet.probe.projects import Project, has_markdown
from memvet.probe.versions import FOLDER, Loss, Survey, connected, database_of, departures_of, survey, text_of
from memvet.secrets import without_secrets

KEPT_DAYS = 90
KEPT_VERSIONS = 20  # of each file
KEPT_BYTES = 32 * 1024 * 1024  # of each folder's earlier versions
_MAX_CURRENT_BYTES = 128 * 1024 * 1024  # no memory folder is this large; the files past it are not recorded

_SCHEMA = """
PRAGMA auto_vacuum = FULL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS folder (path BLOB PRIMARY KEY);
CREATE TABLE IF NOT EXISTS texts (id INTEGER PRIMARY KEY, text BLOB);
CREATE TABLE IF NOT EXISTS versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path BLOB, stamp TEXT, digest BLOB, size INTEGER, saved REAL, ended REAL,
    is_watched INTEGER, departures INTEGER, is_told INTEGER DEFAULT 0
);
CREATE INDEX IF NOT EXISTS by_path ON versions (path);
CREATE INDEX IF NOT EXISTS by_digest ON versions (digest);
CREATE TRIGGER IF NOT EXISTS erase AFTER DELETE ON versions BEGIN DELETE FROM texts WHERE id = old.id; END;
PRAGMA user_version = 1;
COMMIT;
"""
# A version that is still watched holds something that was lost, so it is the last to go.
_PRUNE = """
DELETE FROM versions WHERE id IN (
    SELECT id FROM (
        SELECT id, ended, is_watched, row_number() OVER (PARTITION BY path ORDER BY id DESC) AS place,
            sum(size) OVER (ORDER BY is_watched DESC, id DESC) AS bytes
        FROM versions WHERE ended IS NOT NULL
    ) WHERE ended < :oldest OR bytes > :bytes OR (place > :versions AND NOT is_watched)
)
"""


def record(state_dir: str, folder: str, mark_told: bool = False) -> list[Loss]:
    """Bring a folder's versions up to date. Returns the losses that nobody has been told of yet."""
    path = database_of(state_dir, folder)
    if not os.path.exists(path) and not has_markdown(folder):
        return []
    try:
        return _record(path, folder, mark_told)
    except ValueError:  # a damaged file protects nothing, and must not stop the recording from now on
        _remove(path)
        return _record(path, folder, mark_told)


def record_all(state_dir: str, projects: Iterable[Project], shared_dir: str) -> None:
    """Record every folder, and let the versions of those that are no longer in use grow old and go."""
    folders, declined = {os.path.realpath(shared_dir)}, []
    for project in projects:
        if project.opted_out_by:
            declined.append(os.path.realpath(project.folder))
        else:
            folders.add(os.path.realpath(project.folder))
    for folder in set(declined) - folders:
        forget(state_dir, folder)
    for file in (os.path.join(state_dir, FOLDER, name) for name in names_in(os.path.join(state_dir, FOLDER))):
        with suppress(OSError, ValueError):
            if file.endswith(".sqlite"):
                with connected(file) as database:
                    folders.update(os.fsdecode(path) for [path] in database.execute("SELECT path FROM folder"))
            elif file.endswith(".json"):  # the hooks' stamps, one for each session
                os.unlink(file)
    for folder in folders:
        with suppress(OSError):  # one folder that cannot be read leaves the others protected
            record(state_dir, folder)


def forget(state_dir: str, folder: str, paths: Collection[str] = ()) -> None:
    """Erase the versions of some files, or of the whole folder."""
    path = database_of(state_dir, folder)
    if not paths:
        _remove(path)
    elif os.path.exists(path):
        with _changing(path) as database:
            database.executemany("DELETE FROM versions WHERE path = ?", [[os.fsencode(each)] for each in paths])


def _record(path: str, folder: str, mark_told: bool) -> list[Loss]:
    with _changing(path) as database:
        found, now = survey(database, folder), time.time()
        database.execute("INSERT OR IGNORE INTO folder VALUES (?)", [os.fsencode(os.path.realpath(folder))])
        _store(database, found, now)
        lost = {loss.version for loss in found.losses}
        settled = database.execute("SELECT id FROM versions WHERE is_watched AND ended IS NOT NULL").fetchall()
        database.executemany(
            "UPDATE versions SET is_watched = 0 WHERE id = ?", [r for r in settled if r[0] not in lost]
        )
        database.execute(_PRUNE, {"oldest": now - KEPT_DAYS * 86400, "bytes": KEPT_BYTES, "versions": KEPT_VERSIONS})
        untold = {id for [id] in database.execute("SELECT id FROM versions WHERE is_watched AND NOT is_told")} & lost
        if mark_told:
            database.executemany("UPDATE versions SET is_told = 1 WHERE id = ?", [[id] for id in untold])
        is_empty = not database.execute("SELECT 1 FROM versions").fetchone()
    if is_empty:
        _remove(path)
    return [loss for loss in found.losses if loss.version in untold]


def _store(database: Connection, found: Survey, now: float) -> None:
    end = "UPDATE versions SET ended = ? WHERE path = ? AND ended IS NULL"
    database.executemany(end, [(now, os.fsencode(path)) for path in found.gone])
    [used] = database.execute("SELECT total(size) FROM versions WHERE ended IS NULL").fetchone()
    for path, (stamp, raw) in found.changed.items():
        name, text = os.fsencode(path), without_secrets(raw)
        data = text.encode("utf-8", "surrogateescape")
        digest = sha256(data).digest()
        query = "SELECT id, digest, size FROM versions WHERE path = ? AND ended IS NULL"
        id, last_digest, last_size = database.execute(query, [name]).fetchone() or (None, b"", 0)
        if digest == last_digest:
            update = "UPDATE versions SET stamp = ?, departures = ? WHERE id = ?"
            database.execute(update, (stamp, departures_of(path, found), id))
            continue
        if path == LOG and id and text.startswith(text_of(database, id)):  # the longer log has all that it had
            database.execute("DELETE FROM versions WHERE id = ?", [id])
        database.execute(end, (now, name))
        if used + len(data) - last_size <= _MAX_CURRENT_BYTES and without_secrets(path) == path:
            used += len(data) - last_size
            is_watched = path != LOG and bool(text.strip())
            row = (name, stamp, digest, len(data), now, is_watched, departures_of(path, found))
            columns = "path, stamp, digest, size, saved, is_watched, departures"
            id = database.execute(f"INSERT INTO versions ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?)", row).lastrowid
            database.execute("INSERT INTO texts VALUES (?, ?)", (id, data))


@contextmanager
def _changing(path: str) -> Iterator[Connection]:
    """One transaction, on a file that only the user can read."""
    os.makedirs(os.path.dirname(os.path.dirname(path)), 0o700, exist_ok=True)
    os.makedirs(os.path.dirname(path), 0o700, exist_ok=True)
    if not os.path.exists(path):
        os.close(os.open(path, os.O_WRONLY | os.O_CREAT, 0o600))
    with connected(path, "rw") as database:
        database.execute("PRAGMA secure_delete = ON")
        if not database.execute("PRAGMA user_version").fetchone()[0]:
            database.executescript(_SCHEMA)
        database.execute("BEGIN IMMEDIATE")
        yield database
        database.execute("COMMIT")


def _remove(path: str) -> None:
    for file in (f"{path}-journal", path):
        with suppress(FileNotFoundError):
            os.unlink(file)
