"""Measure the dead-reference rule against labelled references.

LABELS is a TSV file with the columns repository, commit, memory, token and model_label, in which `dead` means absent at
that commit while the memory does not say so. CHECKOUTS has a clone of each repository, named owner+name.
"""

import argparse
import os
import random
import re
import shutil
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from statistics import quantiles

from benchmarks.accuracy.sample import SEED, checkout_of, is_path_like, memory_folders, read_rows
from memvet.engine.catalogue import load_rules
from memvet.engine.evaluate import evaluate
from memvet.engine.results import Finding
from memvet.engine.target import Options, Target
from memvet.host.places import Where
from memvet.probe.memory_in_git import last_changed
from memvet.references.verdicts import CASES

LINE_SUFFIX = re.compile(r":[\d,:-]+$")
PATH_AND_NAME = re.compile(r"([^:]+\.[a-z]+):(?:.*:)?([A-Za-z_].*)")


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
        if result.status not in ("passed", "failed", "not-applicable"):
            raise SystemExit(f"{folder}: {result.reason}")
        for finding in result.findings:
            found[os.path.relpath(folder / finding.path, checkout)].append(finding)
    return found


def same(token: str, subject: str) -> bool:
    def bare(text: str) -> str:
        return LINE_SUFFIX.sub("", text).removesuffix("()").rstrip("/")

    path_and_name = PATH_AND_NAME.fullmatch(token)  # a finding is about one or the other
    return bare(subject) in map(bare, path_and_name.groups() if path_and_name else [token])


def tally(rows: list[dict[str, str]], found: dict[str, list[Finding]]) -> Counter[str]:
    """The counts for one repository, from which every figure is made."""
    counts: Counter[str] = Counter()
    for row in rows:
        finding, is_dead = finding_for(row, found), row["model_label"] == "dead"
        is_warning, kind = bool(finding and finding.fails), "path" if is_path_like(row["token"]) else "symbol"
        for part in ("all", kind):
            counts.update({f"{part} dead": is_dead, f"{part} warned": is_warning})
            counts.update({f"{part} right": is_dead and is_warning, f"{part} found": is_dead and bool(finding)})
        if finding:
            counts.update({finding.case: 1, f"{finding.case} right": is_dead})
    return counts


def finding_for(row: dict[str, str], found: dict[str, list[Finding]]) -> Finding | None:
    return next((each for each in found[row["memory"]] if same(row["token"], each.subject)), None)


def share(tallies: list[Counter[str]], part: str, whole: str) -> str:
    """References cluster, so the 95% interval comes from drawing whole repositories."""

    def sums(some: list[Counter[str]]) -> tuple[int, int]:
        return sum(counts[part] for counts in some), sum(counts[whole] for counts in some)

    chance = random.Random(SEED)
    draws = (sums(chance.choices(tallies, k=len(tallies))) for _ in range(2000))
    low, *_, high = quantiles((some / max(1, of) for some, of in draws), n=40)
    some, of = sums(tallies)
    return f"{some / max(1, of):.1%} ({some}/{of}; {low:.0%} to {high:.0%})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("checkouts", type=Path)
    parser.add_argument("--misses", action="store_true", help="also list the references that the rule got wrong")
    parser.add_argument("--outside-git", action="store_true", help="lint copies of the memory folders")
    args = parser.parse_args()
    rows = read_rows(args.labels)
    if not all(row["model_label"] for row in rows):
        raise SystemExit(f"{args.labels} has references without a label")

    tallies = []
    for repository, commit in sorted({(row["repository"], row["commit"]) for row in rows}):
        found = findings_in(checkout_of(repository, commit, args.checkouts), args.outside_git)
        own = [row for row in rows if row["repository"] == repository]
        tallies.append(tally(own, found))
        for row in own if args.misses else ():
            severity = finding.severity if (finding := finding_for(row, found)) else "nothing"
            if (row["model_label"] == "dead") != (severity == "warning"):
                print(row["model_label"], severity, repository, row["memory"], row["token"], sep="\t")

    print(f"{len(rows)} labelled references in {len(tallies)} repositories")
    for part in ("all", "path", "symbol"):
        print(f"{part}: precision of warnings", share(tallies, f"{part} right", f"{part} warned"))
        print(f"{part}: recall of warnings", share(tallies, f"{part} right", f"{part} dead"))
        print(f"{part}: recall with notes", share(tallies, f"{part} found", f"{part} dead"))
    for case in CASES:
        if case.severity:
            print(f"{case.name} ({case.severity}): precision", share(tallies, f"{case.name} right", case.name))


if __name__ == "__main__":
    main()
