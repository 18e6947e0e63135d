"""Time every command and hook beside the peers, and hold the ratios against the targets: python -m benchmarks.speed"""

import argparse
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import jobs
from benchmarks.accuracy.score import copy_outside_git
from benchmarks.corpus import Shape, build
from benchmarks.timing import Job, measure, peak_megabytes, run_once
from memvet.display import show_progress
from memvet.probe.projects import client_slug

SMALL, MEDIUM, WIDE = Shape(100, 2_000), Shape(1_000, 2_000), Shape(10_000, 2_000)
TENTH, LARGE = Shape(10_000, 5_000), Shape(10_000, 50_000)
MANY = Shape(1_000, 50_000, repositories=30, ignored=2_000, commits=20_000)

Costs = dict[str, float]  # seconds, but for PEAK
PEAK = "lint's peak memory, MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--real", nargs="+", type=Path, metavar="REPO", help="time checkouts with a .claude/memory instead"
    )
    args = parser.parse_args()
    jobs.install_peers()
    with TemporaryDirectory() as folder:
        scratch = Path(folder).resolve()
        python = jobs.make_environment(scratch / "environment")
        if args.real:
            print(
                table({f"{len(args.real)} repositories": time_real(args.real, scratch / "home", python, args.rounds)})
            )
            return
        shapes = (SMALL, MEDIUM, WIDE, TENTH, LARGE, MANY)
        costs = {shape: time_shape(shape, scratch / "home", python, args.seed, args.rounds) for shape in shapes}
    show_progress("")
    print(table({str(shape): row for shape, row in costs.items() if shape != TENTH}))
    print("\n| Work | Target | Measured | Met |\n|---|---|---|---|")
    print("\n".join(targets(costs)))


def time_shape(shape: Shape, home: Path, python: Path, seed: int, rounds: int) -> Costs:
    show_progress(str(shape))
    home.mkdir()
    run_once(Job([python, "-m", "memvet", "install", f"--python={python}", "--scheduler=none"]), home)
    [memory_dir] = home.glob(".claude/projects/*/memory")
    build(home, memory_dir, shape, seed)
    linters = jobs.linters(python, memory_dir, home / "Development")
    costs = {PEAK: peak_megabytes(linters["lint"], home)}  # this also fills the system's file cache, for everybody
    if shape == TENTH:
        costs |= measure({"lint": linters["lint"]}, home, rounds)
    else:
        costs |= measure(linters | jobs.readers(python, home), home, rounds * (3 if shape == SMALL else 1))
        if shape == MEDIUM:
            bash = Job([Path(__file__).with_name("spec_lint.sh"), memory_dir, home / "Development"])
            costs |= measure({"§6.5 in bash and grep": bash}, home, 1)
        (memory_dir / "memvet.toml").write_text("flush_every_turns = 6\n")  # the harder case for the hooks
        costs |= measure(jobs.quick_ones(python, home, memory_dir), home, rounds * 7)
        costs |= measure(jobs.writers(python, memory_dir), home, rounds)
    if (errors := home / ".local/state/memvet/hook-errors.log").exists():
        sys.exit(errors.read_text())
    shutil.rmtree(home)
    return costs


def time_real(repositories: list[Path], home: Path, python: Path, rounds: int) -> Costs:
    """One lint of a home with a copy of each, against ctxlint run in each. Memory is where the client keeps it."""
    clones = [home / "Development" / repository.resolve().name for repository in repositories]
    for repository, clone in zip(repositories, clones, strict=True):
        shutil.copytree(repository, clone, symlinks=True)
        run_once(Job(["git", "-C", clone, "update-index", "-q", "--refresh"]), home)
        copy_outside_git(clone / ".claude/memory", home / ".claude/projects" / client_slug(str(clone)) / "memory")
    lint = [python, "-m", "memvet", "lint"]
    commits = [step for clone in clones for step in jobs.new_commit(clone)]
    ours = {
        "lint, first run": Job(lint, before=[["rm", "-rf", ".cache/memvet"]]),
        "lint, later run": Job(lint),
        "lint, after a commit in each": Job(lint, before=commits),
    }
    costs = measure(ours | {str(clone): jobs.ctxlint(clone) for clone in clones}, home, rounds)
    return {name: costs[name] for name in ours} | {"ctxlint": sum(costs[str(clone)] for clone in clones)}


def table(columns: dict[str, Costs]) -> str:
    names = dict.fromkeys(name for costs in columns.values() for name in costs)
    rows = [["Seconds", *columns], ["---", *["--:"] * len(columns)]]
    rows += [[name, *(f"{c[name]:.3g}" if name in c else "" for c in columns.values())] for name in names]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def targets(costs: dict[Shape, Costs]) -> Iterator[str]:
    def faster(work: str, shape: Shape, ours: str, peer: str, goal: float) -> str:
        ratio = costs[shape][peer] / costs[shape][ours]
        return _row(work, f"at least {goal}× as fast as {peer}", f"{ratio:.1f}×", ratio >= goal)

    def within(work: str, shape: Shape, ours: str, baseline: str, goal: int) -> str:
        ratio = costs[shape][ours] / costs[shape][baseline]
        return _row(work, f"at most {goal}× {baseline}", f"{ratio:.1f}×", ratio <= goal)

    def growth(work: str, small: Shape, large: Shape) -> str:
        time, memory = (costs[large][name] / costs[small][name] for name in ("lint", PEAK))
        return _row(work, "at most 11× the time and memory", f"{time:.1f}× and {memory:.1f}×", max(time, memory) <= 11)

    megabytes = costs[LARGE][PEAK]
    yield faster(f"Lint with all rules, {LARGE}", LARGE, "lint", "memory-lint", 2.5)
    yield faster("The same on later runs", LARGE, "lint, later run", "memory-lint", 5)
    yield _row("Its peak memory", "under 400 MB", f"{megabytes:.0f} MB", megabytes < 400)
    yield faster("Dead references only, the same corpus", LARGE, "lint --select=dead-reference", "ctxlint", 2)
    yield faster("Lint of 1,000 memories", MEDIUM, "lint", "§6.5 in bash and grep", 50)
    yield within("Verify", SMALL, "verify", "empty pytest", 2)
    yield within("Lint of 100 memories", SMALL, "lint", "empty pytest", 2)
    yield growth("From 1,000 memories to 10,000", MEDIUM, WIDE)
    yield growth("From 5,000 sources to 50,000", TENTH, LARGE)
    yield within("Warm search of 10,000 memories", LARGE, "search (warm)", "grep -ril", 2)
    yield within("Stop hook", LARGE, "Stop hook", "python -c pass", 3)
    yield within("Write hook on other files", LARGE, "write hook, other file", "python -c pass", 3)


def _row(work: str, target: str, measured: str, is_met: bool) -> str:
    return f"| {work} | {target} | {measured} | {'yes' if is_met else '**no**'} |"


if __name__ == "__main__":
    main()
