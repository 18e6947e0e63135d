"""Time `memvet lint` on loopback ssh hosts, beside the same checks as plain per-file testinfra calls.

Run it as root after scripts/integration: python -m benchmarks.hosts. Each host is a user of one test machine. Both
sides are timed as whole processes, take the hosts in parallel, log in once per host and must find the same faults.
"""

import argparse
import json
import statistics
import tempfile
import time
from pathlib import Path

from tests.support.machine import MEMVET, Machine, booted, fill_opt

FOLDER = "memory"
SSH_CONFIG = "ControlPath ~/master-%C\n"  # without one, testinfra logs in again for every call
SIDES = {
    "memvet": f"{MEMVET} lint --select=frontmatter,orphan,stale-project --format=json --memory-dir={FOLDER}"
    ' --ssh-config=ssh_config --host-timeout=600 --hosts="$1"',
    "per file": f'/opt/env/bin/python /opt/src/benchmarks/hosts_per_file.py {FOLDER} ssh_config "$1"',
}


def memory_folder(size: int) -> dict[str, str]:
    """Memories of about 1.4 KB. Of each 50, one is stale, one is not in the index and one has no description."""
    today = time.strftime("%Y-%m-%d")
    files = {}
    for n in range(size):
        description = "" if n % 50 == 2 else f"description: Decision {n}\n"
        event_date = "2020-01-01" if n % 50 == 0 else today
        front = f"name: m{n}\n{description}type: project\ncreated: {today}\nevent_date: {event_date}\n"
        files[f"m{n}.md"] = f"---\n{front}---\n\n" + f"Service {n} keeps its queue until the move is done. " * 25
    index = "".join(f"- [m{n}](m{n}.md) — decision {n}\n" for n in range(size) if n % 50 != 1)
    return files | {"MEMORY.md": index, "log.md": "# Memory log\n"}


def timed(machine: Machine, script: str, users: list[str]) -> tuple[float, set[tuple[str, str, str]]]:
    started = time.perf_counter()
    done = machine.run(script, ",".join(f"ssh://{user}@127.0.0.1" for user in users), user="admin")
    seconds = time.perf_counter() - started
    machine.sh(
        'for master in master-*; do [ ! -S "$master" ] || ssh -S "$master" -O exit 127.0.0.1; done', user="admin"
    )
    assert done.stdout.startswith("{"), done.stderr
    return seconds, {(found["host"], found["rule"], found["path"]) for found in json.loads(done.stdout)["findings"]}


def compare(machine: Machine, users: list[str], size: int, runs: int) -> str:
    for user in users:
        machine.sh(f"rm -rf {FOLDER}", user=user)
        machine.write(user, memory_folder(size), FOLDER)
    seconds: dict[str, list[float]] = {side: [] for side in SIDES}
    findings = []
    for _ in range(runs):
        for side, script in SIDES.items():
            took, found = timed(machine, script, users)
            seconds[side].append(took)
            findings.append(found)
    assert findings[0], "nothing was found"
    assert all(found == findings[0] for found in findings), "the two sides disagree"
    ours, theirs = map(statistics.median, seconds.values())
    return f"| {len(users)} | {size:,} | {len(findings[0]):,} | {ours:.2f} | {theirs:.1f} | {theirs / ours:.1f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hosts", type=int, nargs="+", default=[1, 20])
    parser.add_argument("--memories", type=int, nargs="+", default=[100, 1000], help="on each host")
    parser.add_argument("--runs", type=int, default=3, help="the median is shown")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as opt:
        fill_opt(Path(opt))
        with booted(Path(opt)) as machine:
            machine.start_sshd()
            machine.write("admin", {"ssh_config": SSH_CONFIG})
            users = [f"host{n}" for n in range(max(args.hosts))]
            for user in users:
                machine.add_user(user)
            print(
                "| Hosts | Memories each | Findings | memvet (s) | Per file (s) | Times faster |\n" + "|---" * 6 + "|"
            )
            for hosts in args.hosts:
                for size in args.memories:
                    print(compare(machine, users[:hosts], size, args.runs), flush=True)


if __name__ == "__main__":
    main()
