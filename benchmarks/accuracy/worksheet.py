"""Print a sample with what a labeller needs: each token's lines, and what plain git knows of it. See labelling.md.

Like the sample, it shares no extraction or resolution with the rule.
"""

import argparse
import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from benchmarks.accuracy.sample import checkout_of, is_path_like, read_rows
from memvet.probe import git

REACH = 220  # characters on either side of a token
LOG = ["log", "--no-renames", "--format=%x00%cs"]


def places(text: str, token: str) -> Iterator[str]:
    for match in list(re.finditer(rf"(?<![\w/.-]){re.escape(token)}(?![\w/])", text))[:3]:
        heading = ["", *re.findall(r"^#+ .{,80}", text[: match.start()], re.MULTILINE)][-1]
        before, after = text[max(0, match.start() - REACH) : match.start()], text[match.end() :][:REACH]
        yield " ".join(f"({heading}) …{before}⟦{token}⟧{after}…".split())


def path_facts(checkout: str, token: str, files: list[str], deletions: list[tuple[str, str]]) -> str:
    tail = re.sub(r":[\d,-]+$", "", token).strip("/*").removeprefix("./")
    deleted = [f"{path} on {day}" for day, path in deletions if f"/{tail}/" in f"/{path}/"]
    namesakes = [path for path in files if f"/{tail.rpartition('/')[2]}/" in f"/{path}/"]
    ignored = git.output(checkout, "check-ignore", "--no-index", tail)
    return f"deleted: {deleted[:2] or 'never'}; same name now: {namesakes[:3]}" + ("; git-ignored" if ignored else "")


def last_removals(checkout: str, words: set[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for commit in git.records(checkout, [*LOG, "--patch", "--unified=0"], b"\0"):
        day, *patches = commit.decode(errors="replace").split("\ndiff --git a/")
        for patch in patches:
            path = patch.partition(" b/")[0]
            for line in () if path.endswith(".md") else re.findall(r"\n-(.{,300})", patch):
                for word in words.intersection(re.findall(r"\w+", line)):
                    found.setdefault(word, f"last removed on {day.strip()} from {path}: {line.strip()[:120]}")
    return found


def items(checkout: Path, rows: list[dict[str, str]]) -> Iterator[str]:
    root = str(checkout)
    files = (git.output(root, "ls-files") or "").splitlines()
    log = (git.output(root, *LOG, "--diff-filter=D", "--name-only") or "").split("\0")[1:]
    deletions = [(day, path) for day, *paths in map(str.splitlines, log) for path in paths if path]
    words = {row["token"]: re.findall(r"\w+", row["token"])[-1] for row in rows if not is_path_like(row["token"])}
    removals = last_removals(root, set(words.values()))
    for number, row in enumerate(rows, 1):
        token, days = row["token"], (git.output(root, "log", "--format=%cs", "--", row["memory"]) or "").split()
        yield f"\n{number}. {token}  in {row['memory']} (committed {days[-1]} to {days[0]})"
        yield from places((checkout / row["memory"]).read_text("utf-8", "replace"), token)
        if token in words:
            yield f"git: {removals.get(words[token], 'never in a removed line of code')}"
        else:
            yield f"git: {path_facts(root, token, files, deletions)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sample", type=Path)
    parser.add_argument("checkouts", type=Path)
    args = parser.parse_args()
    for (repository, commit), rows in groupby(read_rows(args.sample), lambda row: (row["repository"], row["commit"])):
        print(f"\n# {repository}", *items(checkout_of(repository, commit, args.checkouts), list(rows)), sep="\n")


if __name__ == "__main__":
    main()
