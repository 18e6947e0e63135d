"""Draw the held-out sample, and print it as a labels file for score.py.

It shares no extraction or resolution with the rule. held-out.tsv has each repository's labels in the order of the
sample, so that no text of theirs is kept here: d is dead, a is alive, n is not a reference (or says that it is gone).
"""

import argparse
import csv
import random
import re
from itertools import zip_longest
from pathlib import Path

from memvet.probe import git

SEED = 2027
PER_REPOSITORY = 90
LABELS = {"d": "dead", "a": "alive", "n": "not-a-reference", None: ""}

NOT_BODY = re.compile(r"\A---\n.*?\n---\n|^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
TOKEN = re.compile(r"`([^`\s]+)`|`[^`\n]+`|(?<![\w./:~-])([\w./~-]*[A-Za-z]{2}\.[a-z]{1,4})\b(?![./]\w)", re.ASCII)
SYMBOL = re.compile(r"(?=.*(?:[a-z][A-Z]|\w_\w|\(\)))[A-Za-z_][\w.:]*(?:\(\))?", re.ASCII)


def memory_folders(checkout: Path) -> list[Path]:
    folders = (checkout / ".claude/memory", *checkout.glob(".claude/agent-memory/*"))
    return [folder for folder in folders if folder.is_dir()]


def unresolved(checkout: Path) -> list[tuple[str, str]]:
    """Each memory with each of its path-like or symbol-like tokens that a plain search does not find."""
    files = (git.output(str(checkout), "ls-files", "-z") or "").split("\0")[:-1]
    listing = "".join(f"/{path}/\n" for path in files)
    sources = (checkout / path for path in files if not path.endswith(".md") and (checkout / path).is_file())
    words = {word for source in sources for word in re.findall(rb"\w+", source.read_bytes())}

    def is_unresolved(token: str) -> bool:
        if "/" in token or re.search(r"\w\.[a-z]{1,4}(?::[\d,-]+)?$", token):
            return f"/{re.sub(r':[0-9,-]+$', '', token).removeprefix('./').strip('/')}/" not in listing
        return bool(SYMBOL.fullmatch(token)) and re.findall(rb"\w+", token.encode())[-1] not in words

    memories = [path for folder in memory_folders(checkout) for path in folder.rglob("*.md") if path.stem != "MEMORY"]
    found = {
        (str(memory.relative_to(checkout)), in_code or in_prose)
        for memory in memories
        for in_code, in_prose in TOKEN.findall(NOT_BODY.sub("", memory.read_text("utf-8")))
    }
    return sorted((memory, token) for memory, token in found if is_unresolved(token))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("checkouts", type=Path, help="a clone of each repository, named owner+name, at its commit")
    checkouts = parser.parse_args().checkouts
    print("repository", "commit", "memory", "token", "model_label", sep="\t")
    with Path(__file__).with_name("held-out.tsv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            tokens = unresolved(checkouts / row["repository"].replace("/", "+"))
            sample = random.Random(SEED).sample(tokens, min(PER_REPOSITORY, len(tokens)))
            for token, label in zip_longest(sample, row["labels"]):
                print(row["repository"], row["commit"], *token, LABELS[label], sep="\t")


if __name__ == "__main__":
    main()
