"""How near memories are to a text in meaning. This needs the `semantic` extra, and hooks never import it."""

import os
import sqlite3
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from zipfile import BadZipFile

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer, Truncation

from memvet.atomic import replacing
from memvet.display import counted, plural
from memvet.search.view import View

Vectors = NDArray[np.float32]  # one row of length 1 for each text

_PIECE = 120  # words; the model reads no more than 256 tokens
_MAX_PIECES = 8
_NEIGHBOURS = 50
_PATIENCE = 20  # seconds of one command that go to new memories; the next command carries on
_TEXTS = "SELECT id, name, description, substr(body, 1, 20000) FROM memories JOIN texts USING (id) WHERE NOT is_index"


class Model:
    def __init__(self, network: str, tokenizer: str) -> None:
        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4  # its errors are raised as well
        options.intra_op_num_threads = 1  # texts are so short that more threads mostly wait
        self._session = onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        self._name = f"{network} {os.path.getsize(network)} {os.path.getmtime(network)}"
        self.embed(["A model that loads may still take other inputs."])

    def embed(self, texts: list[str]) -> Vectors:
        """One at a time, because a quantised model's answer for a text depends on the rest of its batch."""
        rows = []
        for text in texts:
            clean = text.encode("utf-8", "replace").decode()
            ids = np.array([self._tokenizer.encode(clean, padding=None, truncation=Truncation(256)).ids], np.int64)
            given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
            tokens = self._session.run(None, {each.name: given[each.name] for each in self._session.get_inputs()})[0]
            rows.append(tokens[0].mean(axis=0))
        return np.array(rows / np.linalg.norm(rows, axis=1, keepdims=True), np.float32)

    def nearness(self, index: sqlite3.Connection, view: View, text: str) -> dict[int, float]:
        """The cosine of each memory's nearest piece. With a description, its first piece counts as much."""
        [asked] = self.embed([text])
        cosines = {id: vectors @ asked for id, vectors in self._vectors(index, view).items()}
        described = {id for (id,) in index.execute("SELECT id FROM texts WHERE description != ''")}
        return {
            id: float((each[0] + each.max()) / 2 if id in described else each.max()) for id, each in cosines.items()
        }

    def neighbours(self, index: sqlite3.Connection, view: View) -> Callable[[int], dict[int, float]]:
        """A function from a memory to its cosines with the nearest ones, going by their first pieces."""
        openings = {id: rows[0] for id, rows in self._vectors(index, view).items()}
        ids, matrix = list(openings), np.array(list(openings.values()))

        def of(id: int) -> dict[int, float]:
            cosines = matrix @ openings[id] if id in openings else np.empty(0)
            return {ids[row]: float(cosines[row]) for row in np.argsort(-cosines)[:_NEIGHBOURS]}

        return of

    def _vectors(self, index: sqlite3.Connection, view: View) -> dict[int, Vectors]:
        """Those of each memory's pieces, which are cached by the text. It comes from the index, so has no secrets."""
        texts = {id: text for id, *text in index.execute(f"{_TEXTS} ORDER BY archived, day DESC")}
        keys = {id: sha256(ascii((self._name, text)).encode()).hexdigest()[:24] for id, text in texts.items()}
        file = view.cache_file("meaning", "npz")
        known = _load(file)
        missing, deadline = [id for id in keys if keys[id] not in known], time.monotonic() + _PATIENCE
        for done, id in enumerate(counted(missing, "reading for meaning")):
            if time.monotonic() > deadline:
                rest = plural(len(missing) - done, "memory", "memories")
                print(f"{rest} matched by words alone this time. The next command reads more.", file=sys.stderr)
                break
            known[keys[id]] = self.embed(_pieces(*texts[id]))
        kept = {key: known[key] for key in keys.values() if key in known}
        if kept and (missing or len(kept) < len(known)):
            _save(file, kept)
        return {id: kept[key] for id, key in keys.items() if key in kept}


def _pieces(name: str, description: str, body: str) -> list[str]:
    """Each starts with the memory's name and description, which say what the rest is about."""
    heading, words = f"{name.replace('_', ' ').replace('-', ' ')}. {description}", body.split()
    starts = range(0, len(words) or 1, _PIECE)[:_MAX_PIECES]
    return [" ".join([heading, *words[start : start + _PIECE]]) for start in starts]


def _load(file: str) -> dict[str, Vectors]:
    with suppress(OSError, ValueError, KeyError, EOFError, BadZipFile), np.load(file) as saved:
        return dict(zip(saved["keys"].tolist(), np.split(saved["rows"], saved["ends"][:-1]), strict=True))
    return {}


def _save(file: str, vectors: dict[str, Vectors]) -> None:
    each = list(vectors.values())
    with (
        suppress(OSError),
        replacing(file) as draft,
        open(os.open(draft, os.O_WRONLY | os.O_CREAT, 0o600), "wb") as out,
    ):
        np.savez(out, keys=list(vectors), rows=np.concatenate(each), ends=np.cumsum([len(rows) for rows in each]))
