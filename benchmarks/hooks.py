"""Time the installed hook script against a bare start of its interpreter: python benchmarks/hooks.py

Stop, and the write hook on a file that is no memory, may take 3 times as long. The exit status is 1 if one takes more.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from typing import NamedTuple

ROUNDS = 100
LIMIT = 3.0


class Case(NamedTuple):
    command: list[str]
    event: dict[str, object]
    is_limited: bool = False


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        cases = cases_in(home)
        seconds: dict[str, list[float]] = {name: [] for name in cases}
        for _ in range(ROUNDS):  # in turns, so that a busy moment costs every case alike
            for name, case in cases.items():
                seconds[name].append(timed(case, home))
        assert not (home / ".local/state/memvet/hook-errors.log").exists(), "a hook failed"
    medians = {name: statistics.median(times) for name, times in seconds.items()}
    ratios = {name: median / medians["python -c pass"] for name, median in medians.items()}
    for name in cases:
        print(f"{name:30} {medians[name] * 1000:6.1f} ms {ratios[name]:5.1f}x")
    return int(any(ratios[name] > LIMIT for name, case in cases.items() if case.is_limited))


def cases_in(home: Path) -> dict[str, Case]:
    timed(Case([sys.executable, "-m", "memvet", "install", f"--python={sys.executable}", "--scheduler=none"], {}), home)
    [memory] = home.glob(".claude/projects/*/memory")
    (memory / "memvet.toml").write_text("flush_every_turns = 6\n")
    (memory / f"lint-reports/{date.today()}.md").touch()
    script = str(home / ".claude/hooks/memory-flush-prompt.sh")

    def write(path: Path, is_limited: bool) -> Case:
        return Case([script, "posttooluse"], {"tool_input": {"file_path": str(path)}}, is_limited)

    return {
        "python -c pass": Case([sys.executable, "-c", "pass"], {}),
        "Stop": Case([script, "stop"], {}, is_limited=True),
        "PostToolUse, a source file": write(home / "Development/app.py", is_limited=True),
        "PostToolUse, log.md": write(memory / "log.md", is_limited=True),
        "PostToolUse, a memory": write(next(memory.glob("feedback_*.md")), is_limited=False),
        "SessionStart": Case([script, "sessionstart"], {}),
    }


def timed(case: Case, home: Path) -> float:
    event = json.dumps({"session_id": "benchmark", "cwd": str(home), **case.event}).encode()
    env = {"HOME": str(home), "PATH": "/usr/bin:/bin"}
    started = time.perf_counter()
    subprocess.run(case.command, input=event, env=env, cwd=home, capture_output=True, check=True)
    return time.perf_counter() - started


if __name__ == "__main__":
    raise SystemExit(main())
