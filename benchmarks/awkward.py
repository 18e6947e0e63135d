"""Time inputs that invite quadratic work, each at two sizes: python -m benchmarks.awkward"""

import json
import random
import shutil
import string
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import jobs
from benchmarks.timing import Job, run_once

MEMVET = ".claude/memvet/memvet"


def remember(folder: Path, name: str, body: str, more_keys: str = "") -> None:
    keys = f"name: {name}\ndescription: About {name}\ntype: reference\ncreated: 2026-01-01\n{more_keys}"
    (folder / f"{name}.md").write_text(f"---\n{keys}---\n\n{body}\n")
    with (folder / "MEMORY.md").open("a") as index:
        index.write(f"- [{name}]({name}.md)\n")


def commit(home: Path, files: dict[str, str], *untracked: str) -> None:
    root = home / "Development/app"
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    removals = (["rm", "-r", "--cached", path] for path in untracked)
    for arguments in (["init"], *removals, ["add", "."], ["commit", "--message=Change"]):
        identity = ["-c", "user.name=b", "-c", "user.email=b@localhost", "-c", "gc.auto=0"]
        subprocess.run(["git", "-C", root, *identity, *arguments], check=True, capture_output=True)


def untracked_files(home: Path, folder: Path, count: int) -> Job:
    commit(home, {f"out/p{n // 20}/f{n}.js": f"const old_{n % 200} = {n};\n" * 20 for n in range(count)})
    commit(home, {".gitignore": "out/\n"}, "out")
    for n in range(40):
        remember(folder, f"m{n}", f"`old_{n}`, `never_{n}`, `out/p1/` and `f{n}.js`")
    return Job([MEMVET, "lint"])


def missing_paths(home: Path, folder: Path, count: int) -> Job:
    commit(home, {"s/a.py": ""})
    remember(folder, "paths", "\n".join(f"- `s/f{n}.py`" for n in range(count)))
    return Job([MEMVET, "lint"])


def supersessions(home: Path, folder: Path, count: int) -> Job:
    for n in range(count):
        remember(folder, f"old{n}", f"It was {n}.")
        remember(folder, f"new{n}", f"It is {n + 1}.", f"updates: [old{n}.md]\n")
    return Job([MEMVET, "fix", "--all"])


def tokens(home: Path, folder: Path, count: int) -> Job:
    letters = random.Random(count).choices
    remember(folder, "tokens", "\n".join("gh" + "p_" + "".join(letters(string.hexdigits, k=36)) for _ in range(count)))
    event = {"session_id": "benchmark", "cwd": str(home), "tool_input": {"file_path": str(folder / "tokens.md")}}
    return Job([".claude/hooks/memory-flush-prompt.sh", "posttooluse"], json.dumps(event))


def links(home: Path, folder: Path, count: int) -> Job:
    for name, body in {"a": "Old.", "b": "New.", "c": "\n".join(f"[{n}](a.md#{n})" for n in range(count))}.items():
        remember(folder, name, body)
    return Job([MEMVET, "supersede", "a.md", "b.md"])


INPUTS: dict[str, tuple[Callable[[Path, Path, int], Job], int]] = {
    "Lint beside a commit that untracks {:,} files": (untracked_files, 7000),
    "Lint of a memory with {:,} missing paths": (missing_paths, 55_000),
    "`fix --all` on {:,} unfinished supersessions": (supersessions, 400),
    "The write hook on {:,} tokens": (tokens, 4000),
    "`supersede` with {:,} links to rewrite": (links, 4000),
}


def main() -> None:
    print("| Seconds | A quarter of the input | All of it |\n|---|--:|--:|")
    with TemporaryDirectory() as scratch:
        home = Path(scratch, "home").resolve()
        python = jobs.make_environment(home.with_name("environment"))
        for title, (lay_out, count) in INPUTS.items():
            seconds = []
            for size in (count // 4, count):
                seconds.append(run_once(lay_out(home, jobs.install(python, home), size), home))
                shutil.rmtree(home)
            print(f"| {title.format(count)} | {seconds[0]:.2f} | {seconds[1]:.2f} |")


if __name__ == "__main__":
    main()
