"""On LoCoMo, how often a session that holds some of the evidence is among the first five results.

DATA is data/locomo10.json of snap-research/locomo. Each conversation becomes a folder, with a file for each session.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benchmarks.recall.measure import first_five
from memvet.probe.places import locate
from memvet.search.model import model_for
from memvet.search.view import View


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path, metavar="DATA")
    args = parser.parse_args()
    places = locate(None, None, None, None)
    model = model_for(View(places, None))
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for sample in json.loads(args.data.read_bytes()):
        with TemporaryDirectory() as folder, TemporaryDirectory() as cache:
            for name, turns in sample["conversation"].items():
                if isinstance(turns, list):
                    lines = (f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}" for turn in turns)
                    when = sample["conversation"][f"{name}_date_time"]
                    Path(folder, f"{name}.md").write_text("\n".join([when, *lines]))
            view = View(places | {"shared_dir": folder, "cache_dir": cache}, None)
            for asked in (asked for asked in sample["qa"] if asked["evidence"]):
                wanted = {f"session_{number}.md" for number in re.findall(r"D:?(\d+):", " ".join(asked["evidence"]))}
                for way, paths in first_five(asked["question"], view, model).items():
                    outcomes[way].append(not wanted.isdisjoint(paths))
    for way, each in outcomes.items():
        print(f"found by {way:12} {mean(each):.1%} of {len(each):,}")


if __name__ == "__main__":
    main()
