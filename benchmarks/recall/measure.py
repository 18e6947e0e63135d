"""Recall in the top 5 of `memvet search`, beside `grep -ril`. docs/search.md has the method and the figures.

CHECKOUTS holds one checkout for each repository. Their memories are pooled in one folder, as in the harness.
QUESTIONS has a JSON object on each line, with the answer's path relative to CHECKOUTS:
{"question": "how do we roll back?", "keywords": ["rollback", "revert"], "answer": "app/.claude/memory/deploys.md"}
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from memvet.probe.memory import is_memory

TOP = 5

Scores = dict[str, float]  # by path in the pool; higher comes first


def pool_memories(checkouts: Path, pool: Path) -> dict[str, str]:
    """Numbered subfolders keep equal names apart, and tell a search nothing. Returns where each memory went."""
    placed = {}
    folders = sorted([*checkouts.glob("*/.claude/memory"), *checkouts.glob("*/.claude/agent-memory/*/")])
    for number, folder in enumerate(folders, 1000):
        (pool / str(number)).mkdir(parents=True)
        for file in folder.glob("*.md"):
            if is_memory(file.name) and not file.is_symlink():
                placed[str(file.relative_to(checkouts))] = path = f"{number}/{file.name}"
                shutil.copyfile(file, pool / path)
    return placed


def output_of(*command: str, pool: Path) -> str:
    environment = {"HOME": str(pool.parent), "LC_ALL": "C.UTF-8"}
    done = subprocess.run(command, cwd=pool, env=environment, capture_output=True, encoding="utf-8")
    if done.returncode > 1:
        raise SystemExit(done.stderr)
    return done.stdout


def by_search(question: str, pool: Path) -> Scores:
    options = ("--memory-dir=.", "--format=json", f"--limit={TOP}")
    answer = json.loads(output_of(sys.executable, "-m", "memvet", "search", *options, "--", question, pool=pool))
    return {result["path"]: -rank for rank, result in enumerate(answer["results"])}


def by_keywords_in_turn(listings: list[list[str]]) -> Scores:
    """The spec's recipe: the files with the best keyword, then those with the next."""
    return {path: -turn for turn, listing in reversed(list(enumerate(listings))) for path in listing}


def by_keywords_combined(listings: list[list[str]]) -> Scores:
    """More than the spec asks: the files with the most keywords first, and among those, the ones with the rarest."""
    scores: Scores = defaultdict(float)
    for listing in listings:
        for path in listing:
            scores[path] += 1 + 1 / len(listing) / len(listings)
    return scores


def chance_in_top(answer: str, scores: Scores) -> float:
    """grep lists files in no useful order, so a tie counts as the chance that the answer comes early enough in it."""
    if answer not in scores:
        return 0.0
    ahead = sum(score > scores[answer] for score in scores.values())
    tied = sum(score == scores[answer] for score in scores.values())
    return min(1.0, max(0, TOP - ahead) / tied)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("checkouts", type=Path, metavar="CHECKOUTS")
    parser.add_argument("questions", type=Path, metavar="QUESTIONS")
    args = parser.parse_args()
    questions = [json.loads(line) for line in args.questions.read_bytes().splitlines()]
    found: dict[str, float] = defaultdict(float)
    with TemporaryDirectory() as home:
        pool = Path(home, "pool")
        placed = pool_memories(args.checkouts, pool)
        for asked in questions:
            answer = placed[asked["answer"]]
            listings = [output_of("grep", "-rilF", "-e", word, pool=pool).splitlines() for word in asked["keywords"]]
            found["memvet search"] += chance_in_top(answer, by_search(asked["question"], pool))
            found["grep -ril, keywords in turn"] += chance_in_top(answer, by_keywords_in_turn(listings))
            found["grep -ril, keywords combined"] += chance_in_top(answer, by_keywords_combined(listings))
    print(f"{len(questions)} questions about {len(placed)} memories")
    for method, hits in found.items():
        print(f"{method:30} recall@{TOP} {hits / len(questions):4.0%}   misses {len(questions) - hits:.1f}")


if __name__ == "__main__":
    main()
