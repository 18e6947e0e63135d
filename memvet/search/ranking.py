"""Answer a query from the index, best match first."""

import os
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path
from typing import NamedTuple
from zlib import crc32

from memvet.search.index import current_index
from memvet.search.snippets import best_passage
from memvet.search.sources import Source
from memvet.search.words import match_query

_WANTED = "(:archive OR NOT archived) AND (:type IS NULL OR type = :type)"
# BM25, in which a word of the file name, the name or the description counts as several of the body.
_BY_WORDS = f"""
SELECT id, stamp, type, day, archived FROM words (:match) JOIN memories ON id = words.rowid WHERE {_WANTED}
ORDER BY bm25(words, 1.5, 1.5, 0.4), day DESC, path LIMIT :limit
"""
# For a query with no words in it, such as `=>` or an emoji.
_BY_CHARACTERS = f"""
SELECT id, stamp, type, day, archived FROM memories JOIN texts USING (id)
WHERE {_WANTED} AND instr(name || char(10) || description || char(10) || body, :text)
ORDER BY day DESC, path LIMIT :limit
"""


class Query(NamedTuple):
    text: str
    limit: int
    type: str | None = None
    archive: bool = False


class Hit(NamedTuple):
    folder: str
    path: str
    name: str
    description: str
    type: str
    day: date
    archived: bool
    line: int | None  # None when only the name or the frontmatter matched
    snippet: str


class Answer(NamedTuple):
    hits: list[Hit]
    problems: list[tuple[Source, str]]  # files that could not be read in full, and why


def search(query: Query, sources: dict[int, Source], memory_dir: Path, cache_dir: Path) -> Answer:
    file = cache_dir / f"search-{crc32(os.fsencode(memory_dir)):08x}.sqlite"
    try:
        with closing(current_index(file, sources)) as index:
            return _answer(index, query, sources)
    except sqlite3.DatabaseError:
        with closing(current_index(file, sources, rebuild=True)) as index:
            return _answer(index, query, sources)


def _answer(index: sqlite3.Connection, query: Query, sources: dict[int, Source]) -> Answer:
    match, literal = match_query(query.text), query.text.strip().encode("utf-8", "replace").decode()
    parameters = {**query._asdict(), "match": match, "text": literal, "limit": min(query.limit, len(sources))}
    hits = []
    for id, stamp, type, day, archived in index.execute(_BY_WORDS if match else _BY_CHARACTERS, parameters):
        texts = index.execute("SELECT name, description, body, body_line FROM texts WHERE id = ?", [id])
        name, description, body, body_line = texts.fetchone()
        line, snippet = best_passage(body, body_line, match, literal) or (None, description or name)
        hits.append(
            Hit(*sources[stamp], name, description, type, date.fromisoformat(day), bool(archived), line, snippet)
        )
    troubled = index.execute(
        "SELECT stamp, problem FROM memories WHERE problem != '' AND (? OR NOT archived)", [query.archive]
    )
    return Answer(hits, sorted((sources[stamp], problem) for stamp, problem in troubled))
