"""How many of a folder's labelled faults `memvet review` puts first. README.md has the method.

HOME is as for measure.py. FAULTS is a JSON object with the number of faults in each memory that has any:
{"shop": {"deploys.md": 2}}
"""

import argparse
import json
import math
import subprocess
import sys
from collections import Counter
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, metavar="HOME")
    parser.add_argument("faults", type=Path, metavar="FAULTS")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for project, faults in json.loads(args.faults.read_bytes()).items():
        options = (f"--home={args.home}", f"--project={project}", "--format=json")
        sheet = json.loads(subprocess.check_output([sys.executable, "-m", "memvet", "review", *options]))
        found = [faults.get(item["path"], 0) for item in sheet["items"]]
        quarter = math.ceil(sheet["examined"] / 4)
        counts = {
            "memories": sheet["examined"],
            "faults": sum(faults.values()),
            "in the first quarter": sum(found[:quarter]),
            "in the best possible quarter": sum(sorted(faults.values(), reverse=True)[:quarter]),
            "on the worksheet": sum(found),
            "in the first quarter of its entries": sum(found[: math.ceil(len(found) / 4)]),
            "entries": len(found),
            "entries with a fault": sum(map(bool, found)),
        }
        total.update(counts)
        print(project, *counts.values())
    for label, count in total.items():
        print(f"{label:36} {count}")


if __name__ == "__main__":
    main()
