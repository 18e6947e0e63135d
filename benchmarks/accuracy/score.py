"""Measure the dead-reference rule against labelled references.

LABELS is a TSV file with the columns repository, commit, memory, token and model_label, in which `dead` means absent at
that commit while the memory does not say so. CHECKOUTS has a clone of each repository, named owner+name.
"""

import argparse
import os
import re
import shutil
import tempfile
from collections import defaultdict
from pathlib import Path

from benchmarks.accuracy.sample import checkout_of, memory_folders, read_rows
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from memvet.model.finding import Finding
from memvet.probe.changes import last_changed
from memvet.references.shapes import read_span

LINE_SUFFIX = re.compile(r":[\d,:-]+$")


def copy_outside_git(folder: Path, copy: Path) -> Path:
    """As most people keep memories, with nothing to date them but their stamps and mtimes."""
    shutil.copytree(folder, copy)
    paths = [str(path.relative_to(folder)) for path in folder.rglob("*.md")]
    for path, seconds in last_changed(str(folder), paths).items():
        os.utime(copy / path, (seconds, seconds))
    return copy


def findings_in(checkout: Path, outside_git: bool) -> dict[str, list[Finding]]:
    """By the memory's path in the repository."""
    [rule] = (rule for rule in load_rules("memory") if rule.id == "dead-reference")
    found = defaultdict(list)
    for folder in memory_folders(checkout):
        with tempfile.TemporaryDirectory() as home:
            linted = copy_outside_git(folder, Path(home, "memory")) if outside_git else folder
            result = evaluate(rule, Target(Options(Where(home=home, dev_dir=str(checkout), memory_dir=str(linted)))))
        if result.status not in ("passed", "failed"):
            raise SystemExit(f"{folder}: {result.reason}")
        for finding in result.findings:
            found[str((folder / finding.path).relative_to(checkout))].append(finding)
    return found


def same(token: str, subject: str) -> bool:
    def bare(text: str) -> str:
        return LINE_SUFFIX.sub("", text).removesuffix("()").rstrip("/")

    return bare(token) == bare(subject)


def share(part: int, whole: int) -> str:
    return f"{part}/{whole}" + (f" = {part / whole:.1%}" if whole else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--misses", action="store_true", help="also list the references that the rule got wrong")
    parser.add_argument("--outside-git", action="store_true", help="lint copies of the memory folders")
    args = parser.parse_args()
    rows = read_rows(args.labels)

    found = {}
    for repository, commit in sorted({(row["repository"], row["commit"]) for row in rows}):
        found[repository] = findings_in(checkout_of(repository, commit, args.checkouts), args.outside_git)

    verdicts = []
    for row in rows:
        matching = [each for each in found[row["repository"]][row["memory"]] if same(row["token"], each.subject)]
        severity, is_dead = matching[0].severity if matching else "nothing", row["model_label"] == "dead"
        verdicts.append((is_dead, severity))
        if args.misses and is_dead != (severity == "warning"):
            print(row["model_label"], severity, row["repository"], row["memory"], row["token"], sep="\t")

    dead = sum(is_dead for is_dead, _ in verdicts)
    right, wrong, noted = (verdicts.count(pair) for pair in ((True, "warning"), (False, "warning"), (True, "note")))
    warnings = [f for by_memory in found.values() for each in by_memory.values() for f in each if f.fails]
    on_paths = [f for f in warnings if (reference := read_span(f.subject)) is None or reference.is_path]
    print(f"{len(rows)} labelled references in {len(found)} repositories, {dead} of them dead")
    print("precision of warnings:", share(right, right + wrong))
    print("recall of warnings:", share(right, dead))
    print("recall with notes:", share(right + noted, dead))
    print(
        "path warnings that history bears out:", share(sum(" in commit " in f.message for f in on_paths), len(on_paths))
    )


if __name__ == "__main__":
    main()
