"""Choose the passage of a memory that answers a query best."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing

from memvet.search.words import TOKENIZER, indexed

WIDTH = 200

Passage = tuple[int, str]  # a line number, and that line or a part of it


def best_passage(body: str, first_line: int, match: str, literal: str) -> Passage | None:
    """Passages are ranked as memories are, so that they agree on what matches. With no `match`, `literal` is sought."""
    passages = list(_passages(body, first_line))
    if not match:
        return next((passage for passage in passages if literal in passage[1]), None)
    with closing(sqlite3.connect(":memory:")) as scratch:
        scratch.execute(f'CREATE VIRTUAL TABLE passages USING fts5 (text, tokenize = "{TOKENIZER}")')
        rows = ((number, indexed(text)) for number, (_, text) in enumerate(passages))
        scratch.executemany("INSERT INTO passages (rowid, text) VALUES (?, ?)", rows)
        best = scratch.execute("SELECT rowid FROM passages (?) ORDER BY rank, rowid LIMIT 1", [match]).fetchone()
    return passages[best[0]] if best else None


def _passages(body: str, first_line: int) -> Iterator[Passage]:
    for number, line in enumerate(body.split("\n"), first_line):
        text, start = " ".join(line.split()), 0
        while start < len(text):
            end = start + WIDTH
            if end < len(text):  # break at a space, unless the script has none
                end = text.rfind(" ", start + WIDTH // 2, end) + 1 or end
            yield number, ("…" if start else "") + text[start:end].rstrip() + ("…" if end < len(text) else "")
            start = end
