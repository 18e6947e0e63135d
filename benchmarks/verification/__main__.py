"""Damage an installed home in a few hundred ways, and compare `memvet verify` with what the real client then does.

    python -m benchmarks.verification --results=FILE [--seed=N] [--limit=N]

It needs root, for a network namespace, and the client of scripts/components/clients. FILE gains a line for each
mutation, and a second run goes on from there. With --again, verify is asked anew wherever it disagreed with the judge.
"""

import argparse
import json
import shutil
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any
from uuid import uuid4

from benchmarks.verification import judge
from benchmarks.verification.mutations import mutations

Row = dict[str, Any]


@contextmanager
def damaged_home(seed: int, name: str) -> Iterator[Path]:
    home = Path("/tmp", uuid4().hex, "home")
    try:
        judge.install(home)
        mutations(seed)[name](home)
        yield home
    finally:
        shutil.rmtree(home.parent, ignore_errors=True)


def measure(seed: int, row: Row) -> Row:
    with damaged_home(seed, row["name"]) as home:
        row = row | {"verify": judge.verdict(home)}
        if "lost" not in row:
            with import_module("tests.support.clients").offline_client("claude") as client:
                row["lost"] = judge.losses(client, home, with_weekly="run.sh" in row["name"])
    return row


def is_wrong(row: Row) -> bool:
    return bool(row["lost"]) != bool(row["verify"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--results", type=Path, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--limit", type=int, help="only the first N mutations")
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--again", action="store_true")
    args = parser.parse_args()
    with args.results.open("a+") as results, ProcessPoolExecutor(args.jobs) as pool:
        results.seek(0)
        rows = {row["name"]: row for row in map(json.loads, results)}
        waiting = [{"name": name} for name in list(mutations(args.seed))[: args.limit] if name not in rows]
        waiting += [row for row in rows.values() if args.again and is_wrong(row)]
        for row in pool.map(partial(measure, args.seed), waiting):
            rows[row["name"]] = row
            print(json.dumps(row), file=results, flush=True)
    for row in filter(is_wrong, rows.values()):
        print(
            f"{'missed' if row['lost'] else 'false alarm'}: {row['name']} ({', '.join(row['lost'] or row['verify'])})"
        )
    for label, is_damage in (("damage", True), ("harmless edits", False)):
        failed = [bool(row["verify"]) for row in rows.values() if bool(row["lost"]) == is_damage]
        print(
            f"verify fails on {sum(failed)} of {len(failed)} cases of {label}: {sum(failed) / (len(failed) or 1):.1%}"
        )


if __name__ == "__main__":
    main()
