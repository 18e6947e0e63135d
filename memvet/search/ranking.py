"""Answer a query from the index, best match first, each with the passage that answers it best."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from datetime import date
from functools import cache
from typing import NamedTuple

from memvet.display import plural
from memvet.probe.memory import is_index
from memvet.search.index import consult
from memvet.search.sources import Source
from memvet.search.words import TOKENIZER, indexed, match_query

WIDTH = 200

Passage = tuple[int, str]  # a line number, and that line or a part of it

_WANTED = "(:archive OR NOT archived) AND (:type IS NULL OR type = :type)"
_COLUMNS = "id, stamp, repository, about"
# BM25, in which a word of the file name, the name or the description counts as several of the body.
_BY_WORDS = f"""
SELECT {_COLUMNS}, -bm25(words, 1.5, 1.5, 0.4) AS score
FROM words (:match) JOIN memories ON id = words.rowid WHERE {_WANTED}
ORDER BY score DESC, day DESC, path
"""
# For a query with no words in it, such as `=>` or an emoji.
_BY_CHARACTERS = f"""
SELECT {_COLUMNS}, 0 FROM memories JOIN texts USING (id)
WHERE {_WANTED} AND instr(name || char(10) || description || char(10) || body, :text)
ORDER BY day DESC, path
"""
_MEMORIES = f"SELECT {_COLUMNS}, 0 FROM memories WHERE {_WANTED} AND NOT is_index"
_HIT = """
SELECT stamp, type, day, archived, repository, name, description, body, body_line FROM memories JOIN texts USING (id)
WHERE id = ?
"""
_MATCHES = "SELECT 1 FROM words (?) WHERE rowid = ?"

Filter = Callable[[str, str], bool]  # of a memory's folder and its `repository` key
Nearness = Callable[[sqlite3.Connection], dict[int, float]]  # the cosine of each memory with the query
Row = tuple[int, int, str, str, float]  # the `_COLUMNS`, and a score

# Beside 1 for meaning. The model makes less of texts that have no description, so their share is added.
_WORDS_WEIGHT = """
SELECT 0.5 + total(description = '') / max(1, count(*)) FROM memories JOIN texts USING (id) WHERE NOT is_index
"""
_LEAST_COSINE = 0.15  # for a memory that has no word of the query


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
    repository: str

    @property
    def file(self) -> str:
        return f"{self.folder}/{self.path}"


class Answer(NamedTuple):
    hits: list[Hit]
    problems: list[tuple[Source, str]]  # files that could not be read in full, and why


def best_passage(body: str, first_line: int, match: str, literal: str, length: int = 0) -> Passage | None:
    """The passage that ranks best for `match`, or, when `match` is empty, the first that contains `literal`.

    The passages after it are added until it has `length` characters.
    """
    passages = list(_passages(body, first_line))
    if not match:
        return next((passage for passage in passages if literal in passage[1]), None)
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f'CREATE VIRTUAL TABLE passages USING fts5 (text, tokenize = "{TOKENIZER}")')
        rows = ((number, indexed(text)) for number, (_, text) in enumerate(passages))
        scratch.executemany("INSERT INTO passages (rowid, text) VALUES (?, ?)", rows)
        best = scratch.execute("SELECT rowid FROM passages (?) ORDER BY rank, rowid LIMIT 1", [match]).fetchone()
    if not best:
        return None
    (line, text), *rest = passages[best[0] :]
    for _, more in rest:
        if len(text) >= length:
            break
        text = f"{text.removesuffix('…')} {more.removeprefix('…')}"
    return line, text


def age(day: date, today: date) -> str:
    return f"{plural((today - day).days, 'day')} old" if day <= today else f"dated {day}"


def search(
    query: Query, sources: dict[int, Source], is_wanted: Filter, cache_file: str, nearness: Nearness | None = None
) -> Answer:
    return consult(cache_file, sources, lambda index: _answer(index, query, sources, is_wanted, nearness))


def hit_of(
    index: sqlite3.Connection, id: int, sources: dict[int, Source], match: str, literal: str = "", length: int = 0
) -> Hit:
    stamp, type, day, archived, repository, name, description, body, body_line = index.execute(_HIT, [id]).fetchone()
    folder, path = sources[stamp]
    line, snippet = best_passage(body, body_line, match, literal, length) or (None, description or name)
    labels = (name, description, "index" if is_index(path) else type, date.fromisoformat(day), bool(archived))
    return Hit(folder, path, *labels, line, snippet, repository)


def _passages(body: str, first_line: int) -> Iterator[Passage]:
    for number, line in enumerate(body.split("\n"), first_line):
        text, start = " ".join(line.split()), 0
        while start < len(text):
            end = start + WIDTH
            if end < len(text):  # break at a space, unless the script has none
                end = text.rfind(" ", start + WIDTH // 2, end) + 1 or end
            yield number, ("…" if start else "") + text[start:end].rstrip() + ("…" if end < len(text) else "")
            start = end


def _answer(
    index: sqlite3.Connection, query: Query, sources: dict[int, Source], is_wanted: Filter, nearness: Nearness | None
) -> Answer:
    match, literal = match_query(query.text), query.text.strip().encode("utf-8", "replace").decode()
    parameters = {"archive": query.archive, "type": query.type, "match": match, "text": literal}
    stamps = cache(lambda: {source: stamp for stamp, source in sources.items()})
    hits: list[Hit] = []
    rows: Iterable[Row] = index.execute(_BY_WORDS if match else _BY_CHARACTERS, parameters)
    if match and nearness:
        [weight] = index.execute(_WORDS_WEIGHT).fetchone()
        rows = _with_meaning([*index.execute(_MEMORIES, parameters), *rows], weight, nearness(index))
    for id, stamp, repository, about, _ in rows:
        folder = sources[stamp][0]
        if about and (listed := _row_of(index, stamps().get((folder, about)))):
            listed_id, repository = listed
            if not _adds_to(index, id, listed_id, match):
                continue
        if not is_wanted(folder, repository):
            continue
        hits.append(hit_of(index, id, sources, match, literal))
        if len(hits) == query.limit:
            break
    troubled = index.execute(
        "SELECT stamp, problem FROM memories WHERE problem != '' AND (? OR NOT archived)", [query.archive]
    )
    return Answer(hits, sorted((sources[stamp], problem) for stamp, problem in troubled))


def _with_meaning(rows: list[Row], words_weight: float, cosines: dict[int, float]) -> list[Row]:
    """Order by the sum of both scores, each counted in standard deviations. A later row replaces an earlier one."""
    by_id = {row[0]: row for row in rows}
    by_words = _standardised({id: row[-1] for id, row in by_id.items()})
    by_meaning = _standardised({id: cosine for id, cosine in cosines.items() if id in by_id})
    fitting = [row for id, row in by_id.items() if row[-1] or cosines.get(id, 0) >= _LEAST_COSINE]
    return sorted(fitting, key=lambda row: -words_weight * by_words[row[0]] - by_meaning.get(row[0], 0))


def _standardised(scores: dict[int, float]) -> dict[int, float]:
    from statistics import fmean, pstdev

    mean, deviation = (fmean(scores.values()), pstdev(scores.values())) if scores else (0, 0)
    return {id: (score - mean) / (deviation or 1) for id, score in scores.items()}


def _row_of(index: sqlite3.Connection, stamp: int | None) -> tuple[int, str] | None:
    row: tuple[int, str] | None = index.execute(
        "SELECT id, repository FROM memories WHERE stamp = ?", [stamp]
    ).fetchone()
    return row


def _adds_to(index: sqlite3.Connection, line: int, memory: int, match: str) -> bool:
    """An index line is a result of its own only when it has a word of the query that its memory lacks."""
    return any(
        index.execute(_MATCHES, [term, line]).fetchone() and not index.execute(_MATCHES, [term, memory]).fetchone()
        for term in filter(None, match.split(" OR "))
    )
