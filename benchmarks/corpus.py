"""A seeded home to time things in: memories with varied prose, beside the repository that they cite."""

import random
import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta
from pathlib import Path
from pydoc_data.topics import topics
from typing import NamedTuple

TYPES = ("user", "feedback", "feedback", "project", "project", "reference")
EXTENSIONS = ("py", "ts", "ex", "go")
FAULT_RATE = 0.02
COMMITS = 20


class Shape(NamedTuple):
    memories: int
    sources: int

    def __str__(self) -> str:
        return f"{self.memories:,} memories, {self.sources:,} sources"


class Source(NamedTuple):
    path: str
    symbol: str


class Prose:
    """Real English, recombined: a word chain over the language reference that comes with Python."""

    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.words = re.findall(r"\b[a-z]{1,14}\b", " ".join(topics.values()).lower())
        self.nouns = sorted({word for word in self.words if len(word) > 4})
        self.after = defaultdict(list)
        for word, following in zip(self.words, self.words[1:] + self.words[:1], strict=True):
            self.after[word].append(following)

    def sentence(self, length: int) -> str:
        words = [self.rng.choice(self.nouns)]
        while len(words) < length:
            words.append(self.rng.choice(self.after[words[-1]]))
        return " ".join(words).capitalize()

    def name(self, parts: int) -> str:
        return "_".join(self.rng.choices(self.nouns, k=parts))


def build(home: Path, memory_dir: Path, shape: Shape, seed: int) -> None:
    prose = Prose(random.Random(seed))
    alive, gone = _repository(home / "Development", shape.sources, prose)
    names = [f"{prose.rng.choice(TYPES)}_{prose.name(2)}_{number}" for number in range(shape.memories)]
    with (memory_dir / "MEMORY.md").open("a") as index:
        index.write("\n## Everything else\n\n")
        for name in names:
            (memory_dir / f"{name}.md").write_text(_memory(name, names, alive, gone, prose))
            if prose.rng.random() > FAULT_RATE:
                index.write(f"- [{prose.sentence(3)}]({name}.md) — {prose.sentence(7)}\n")


def _memory(name: str, names: list[str], alive: list[Source], gone: list[Source], prose: Prose) -> str:
    """About 1.4 KB, with three paths, two symbols and a link. One in fifty of each is at fault."""
    rng, type = prose.rng, name.partition("_")[0]

    def source() -> Source:
        return rng.choice(gone if rng.random() < FAULT_RATE else alive)

    day = date.today() - timedelta(rng.randrange(31, 300) if rng.random() < FAULT_RATE else rng.randrange(30))
    keys = [f"type: {type}", f"created: {day}", *([f"event_date: {day}"] if type == "project" else [])]
    keys = ["metadata:", *(f"  {key}" for key in keys)] if rng.random() < 0.5 else keys
    link = prose.name(2) if rng.random() < FAULT_RATE else rng.choice(names)
    mentions = [f"`{source().path}`" for _ in range(3)] + [f"`{source().symbol}()`" for _ in range(2)] + [f"[[{link}]]"]
    parts = [
        f"{prose.sentence(rng.randint(8, 16))} {mention}. {prose.sentence(rng.randint(8, 18))}." for mention in mentions
    ]
    body = "{} {}\n\n- {}\n- {}\n\n**Why:** {}\n\n**How to apply:** {}\n".format(*rng.sample(parts, len(parts)))
    return "\n".join(
        ["---", f"name: {prose.sentence(4)}", f"description: {prose.sentence(12)}", *keys, "---", "", body]
    )


def _repository(folder: Path, count: int, prose: Prose) -> tuple[list[Source], list[Source]]:
    """The sources that are there at the end, and those that its history has deleted or renamed."""
    rng = prose.rng
    folders = [f"{rng.choice(['src', 'lib'])}/{prose.name(1)}/{prose.name(1)}" for _ in range(count // 25 + 1)]
    sources = [
        Source(f"{rng.choice(folders)}/{prose.name(2)}_{n}.{rng.choice(EXTENSIONS)}", prose.name(3))
        for n in range(count + count // 100 + 1)
    ]
    alive, gone = sources[:count], sources[count:]

    def written(source: Source) -> str:
        symbols = [source.symbol, *(prose.name(2) for _ in range(5))]
        code = "".join(
            f"# {prose.sentence(8)}\ndef {s}({prose.name(1)}):\n    return {prose.name(2)}()\n\n" for s in symbols
        )
        return f"M 644 inline {source.path}\ndata {len(code)}\n{code}\n"

    def history() -> Iterator[str]:
        for number in range(COMMITS):
            when = 1_700_000_000 + number * 600
            yield f"commit refs/heads/main\ncommitter b <b@localhost> {when} +0000\ndata 7\nChange\n"
            if number == 0:
                yield "M 644 inline .gitignore\ndata 14\nnode_modules/\n"
                yield from map(written, sources)
                continue
            yield written(rng.choice(alive))
            for position in range(number - 1, len(gone), COMMITS - 1):
                path = gone[position].path
                yield f"R {path} moved/{path.replace('_', '-')}\n" if position % 3 == 0 else f"D {path}\n"

    subprocess.run(["git", "init", "--quiet", "--initial-branch=main", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], input="".join(history()), text=True, cwd=folder, check=True)
    subprocess.run(["git", "reset", "--quiet", "--hard"], cwd=folder, check=True)
    return alive, gone
