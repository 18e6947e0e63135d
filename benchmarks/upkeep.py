"""CPU time of `new` and `supersede`, from start to exit: python benchmarks/upkeep.py"""

import random
import resource
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from corpus import Prose, Shape, build

ROUNDS = 7


def main() -> None:
    for size in (100, 10_000):
        with tempfile.TemporaryDirectory() as scratch:
            for command, seconds in measure(Path(scratch), size).items():
                print(f"{size:6,} memories  {command:14} {statistics.median(seconds):5.2f} s")


def measure(home: Path, size: int) -> dict[str, list[float]]:
    timed(home, "install", f"--python={sys.executable}", "--scheduler=none", "--no-seed-memories")
    [folder] = home.glob(".claude/projects/*/memory")
    build(home, folder, Shape(size, sources=1_000), seed=1)
    files, prose = iter(sorted(path.name for path in folder.glob("*_*.md"))), Prose(random.Random(2))

    def new(*options: str) -> float:
        labels = (f"--name={prose.name(3)}", f"--description={prose.sentence(9)}", f"--body={prose.sentence(200)}")
        return timed(home, "new", "--type=project", *labels, *options)

    return {
        "new": [new() for _ in range(ROUNDS)],
        "new --updates": [new(f"--updates={next(files)}") for _ in range(ROUNDS)],
        "supersede": [timed(home, "supersede", next(files), next(files)) for _ in range(ROUNDS)],
    }


def timed(home: Path, *arguments: str) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    subprocess.run([sys.executable, "-m", "memvet", *arguments], env=env, capture_output=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


if __name__ == "__main__":
    main()
