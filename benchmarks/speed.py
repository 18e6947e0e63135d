"""Time every command and hook beside the peers, and hold the ratios against the targets: python -m benchmarks.speed"""

import argparse
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import jobs
from benchmarks.corpus import Shape, build
from benchmarks.timing import measure, peak_megabytes
from memvet.display import show_progress
from memvet.probe.projects import client_slug

SMALL, LARGE = Shape(100, 2_000), Shape(10_000, 50_000)

Costs = dict[str, float]  # seconds, but for PEAK
PEAK = "lint's peak memory, MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--real", nargs="+", type=Path, metavar="REPO", help="time these repositories, which have a MEMORY.md, instead"
    )
    args = parser.parse_args()
    for repository in args.real or ():
        if not any(repository.rglob("MEMORY.md")):
            parser.error(f"{repository} has no MEMORY.md")
    jobs.install_peers()
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        python = jobs.make_environment(scratch / "environment")
        if args.real:
            costs = time_real([repository.resolve() for repository in args.real], scratch / "home", python, args.rounds)
            columns, rows = {f"{len(args.real)} repositories": costs}, real_targets(costs)
        else:
            shapes = {
                shape: time_shape(shape, scratch / "home", python, args.seed, args.rounds) for shape in (SMALL, LARGE)
            }
            columns, rows = (
                {str(shape): costs for shape, costs in shapes.items()},
                targets(shapes[SMALL], shapes[LARGE]),
            )
    show_progress("")
    print(table(columns), "\n| Work | Target | Measured | Met |\n|---|---|---|---|", *rows, sep="\n")


def time_shape(shape: Shape, home: Path, python: Path, seed: int, rounds: int) -> Costs:
    show_progress(str(shape))
    memory_dir = jobs.install(python, home)
    build(home, memory_dir, shape, seed)
    linters = jobs.linters(python, memory_dir, home / "Development")
    costs = {PEAK: peak_megabytes(linters["lint, first run"], home)}  # this also fills the system's file cache
    costs |= measure(linters | jobs.readers(python, home), home, rounds)
    quick = jobs.quick_ones(python, home, memory_dir)
    costs |= measure(quick, home, rounds * 3)
    (memory_dir / "memvet.toml").write_text("flush_every_turns = 6\n")  # the harder case for the hooks
    configured = {f"{name}, with a memvet.toml": quick[name] for name in ("Stop hook", "write hook, a memory")}
    costs |= measure(configured, home, rounds * 3)
    costs |= measure(jobs.writers(python), home, rounds)
    if (errors := home / ".local/state/memvet/hook-errors.log").exists():
        sys.exit(errors.read_text())
    shutil.rmtree(home)
    return costs


def time_real(repositories: list[Path], home: Path, python: Path, rounds: int) -> Costs:
    """One lint of a home with all the repositories, against ctxlint in each. They are cloned, and left as they are."""
    clones = [home / "Development" / repository.name for repository in repositories]
    for repository, clone in zip(repositories, clones, strict=True):
        subprocess.run(["git", "clone", "--quiet", repository, clone], check=True)
        largest = max(clone.rglob("MEMORY.md"), key=lambda index: len(list(index.parent.iterdir())))
        shutil.copytree(largest.parent, home / ".claude/projects" / client_slug(str(clone)) / "memory")
    return measure(jobs.over_repositories(python, clones), home, rounds)


def table(columns: dict[str, Costs]) -> str:
    names = dict.fromkeys(name for costs in columns.values() for name in costs)
    rows = [["Seconds", *columns], ["---", *["--:"] * len(columns)]]
    rows += [[name, *(f"{c[name]:.3g}" if name in c else "" for c in columns.values())] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def targets(small: Costs, large: Costs) -> Iterator[str]:
    yield faster(f"Lint of {LARGE}, first run", large, "lint, first run", "memory-lint", 2.5)
    yield faster("The same, later runs", large, "lint, later runs", "memory-lint", 5)
    yield within("Warm search of those memories", large, "search (warm)", "grep -ril", 2)
    yield within("Verify, with its rehearsals", small, "verify", "empty pytest", 4)
    for name in ("write hook, a memory", "Read hook, a memory"):
        yield within(f"{name}, among 100", small, name, "python -c pass", 6)
    for name in ("prompt hook, idle", "Stop hook", "write hook, other file", "Bash hook"):
        yield within(name, small, name, "python -c pass", 3)


def real_targets(costs: Costs) -> Iterator[str]:
    for name, goal in (("lint, first run", 1), ("lint, later runs", 3), ("lint, after a commit in each", 3)):
        yield faster(name, costs, name, "ctxlint", goal)


def faster(work: str, costs: Costs, ours: str, peer: str, goal: float) -> str:
    ratio = costs[peer] / costs[ours]
    return _row(work, f"at least {goal}× as fast as {peer}", f"{ratio:.1f}×", ratio >= goal)


def within(work: str, costs: Costs, ours: str, baseline: str, goal: float) -> str:
    ratio = costs[ours] / costs[baseline]
    return _row(work, f"at most {goal}× {baseline}", f"{ratio:.1f}×", ratio <= goal)


def _row(work: str, target: str, measured: str, is_met: bool) -> str:
    return f"| {work[0].upper()}{work[1:]} | {target} | {measured} | {'yes' if is_met else '**no**'} |"


if __name__ == "__main__":
    main()
