"""Draw the sample of a set of repositories, and print it with its labels, for worksheet.py and score.py.

It shares no extraction or resolution with the rule. A set, such as held-out.tsv, has each repository's labels in the
order of its sample, so that no text of theirs is kept here. labelling.md says what the letters mean.
"""

import argparse
import csv
import random
import re
from itertools import zip_longest
from pathlib import Path

from memvet.probe import git

SEED = 2027
PER_REPOSITORY = 100  # for one that has no labels yet
LABELS = {"d": "dead", "a": "alive", "n": "not-a-reference", None: ""}

NOT_BODY = re.compile(r"\A---\n.*?\n---\n|^ *```.*?^ *```", re.DOTALL | re.MULTILINE)
TOKEN = re.compile(r"`([^`\s]+)`|`[^`\n]+`|(?<![\w./:~-])([\w./~-]*[A-Za-z]{2}\.[a-z]{1,4})\b(?![./]\w)", re.ASCII)
SYMBOL = re.compile(r"(?=.*(?:[a-z][A-Z]|\w_\w|\(\)))[A-Za-z_][\w.:]*(?:\(\))?", re.ASCII)


def memory_folders(checkout: Path) -> list[Path]:
    folders = (checkout / ".claude/memory", *checkout.glob(".claude/agent-memory/*"))
    return [folder for folder in folders if folder.is_dir()]


def is_path_like(token: str) -> bool:
    return "/" in token or bool(re.search(r"\w\.[a-z]{1,4}(?::[\d,-]+)?$", token))


def unresolved(checkout: Path) -> list[tuple[str, str]]:
    """Each memory with each of its path-like or symbol-like tokens that a plain search does not find."""
    files = (git.output(str(checkout), "ls-files", "-z") or "").split("\0")[:-1]
    listing = "".join(f"/{path}/\n" for path in files)
    sources = (checkout / path for path in files if not path.endswith(".md") and (checkout / path).is_file())
    words = {word for source in sources for word in re.findall(rb"\w+", source.read_bytes())}

    def is_unresolved(token: str) -> bool:
        if is_path_like(token):
            return f"/{re.sub(r':[0-9,-]+$', '', token).removeprefix('./').strip('/')}/" not in listing
        return bool(SYMBOL.fullmatch(token)) and re.findall(rb"\w+", token.encode())[-1] not in words

    memories = [path for folder in memory_folders(checkout) for path in folder.rglob("*.md") if path.stem != "MEMORY"]
    found = {
        (str(memory.relative_to(checkout)), in_code or in_prose)
        for memory in memories
        for in_code, in_prose in TOKEN.findall(NOT_BODY.sub("", memory.read_text("utf-8", "replace")))
    }
    return sorted((memory, token) for memory, token in found if is_unresolved(token))


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def checkout_of(repository: str, commit: str, checkouts: Path) -> Path:
    checkout = checkouts.resolve() / repository.replace("/", "+")
    if git.output(str(checkout), "rev-parse", "HEAD") != f"{commit}\n":
        raise SystemExit(f"{checkout} is not a checkout of {commit}")
    return checkout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("checkouts", type=Path, help="a clone of each repository, named owner+name, at its commit")
    args = parser.parse_args()
    print("repository", "commit", "memory", "token", "model_label", sep="\t")
    for row in read_rows(args.set):
        tokens = unresolved(checkout_of(row["repository"], row["commit"], args.checkouts))
        sample = random.Random(SEED).sample(tokens, len(row["labels"]) or min(PER_REPOSITORY, len(tokens)))
        for token, label in zip_longest(sample, row["labels"]):
            print(row["repository"], row["commit"], *token, LABELS[label], sep="\t")


if __name__ == "__main__":
    main()
