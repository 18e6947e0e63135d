"""How often search finds the wanted memory, and how often a prompt gets it pushed. README.md has the method.

HOME is a scratch home with each repository in Development/ and its memories in the client's folder for it.
PROMPTS has a JSON object on each line. A prompt that needs no memory has no "answer":
{"kind": "task", "project": "shop", "text": "roll back the last deploy", "answer": "deploys.md"}
"""

import argparse
import json
from collections import defaultdict
from functools import partial
from pathlib import Path
from statistics import mean

from memvet.hooks.event import Event, Harness
from memvet.hooks.push import with_prompt
from memvet.hooks.recall import view_of
from memvet.probe.places import locate
from memvet.search.meaning import Model
from memvet.search.model import model_for
from memvet.search.ranking import Query, search
from memvet.search.view import View


def first_five(text: str, view: View, model: Model | None) -> dict[str, list[str]]:
    """The results by words alone, and with the model if one has been chosen."""
    ways = {"words": None} | ({"meaning too": partial(model.nearness, view=view, text=text)} if model else {})
    ask = partial(search, Query(text, 5), view.sources, view.is_wanted, view.index_file)
    return {way: [hit.path for hit in ask(nearness).hits] for way, nearness in ways.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("home", type=Path, metavar="HOME")
    parser.add_argument("prompts", type=Path, metavar="PROMPTS")
    args = parser.parse_args()
    places = locate(str(args.home), None, None, None)
    harness = Harness(places["home"], places["claude_dir"], places["memory_dir"], places["state_dir"], "benchmark")
    harness.is_rehearsal = True  # so that it starts nothing in the background
    model = model_for(View(places, None))
    outcomes: dict[str, list[bool]] = defaultdict(list)
    for asked in map(json.loads, args.prompts.read_bytes().splitlines()):
        kind, text, answer = asked["kind"], asked["text"], asked.get("answer")
        folder = f"{places['dev_dir']}/{asked['project']}"
        view = view_of(harness, folder)
        assert view
        if kind in ("half-remembered", "task"):
            for way, paths in first_five(text, view, model).items():
                for label in (kind, "both kinds"):
                    outcomes[f"found by {way}: {label}"].append(answer in paths)
        if kind != "half-remembered":
            pushed = with_prompt(harness, Event(cwd=folder, prompt=text))
            outcomes[f"{'pushed' if answer else 'left alone'}: {kind}"].append(
                f"\n- {answer}" in pushed if answer else not pushed
            )
    for label, each in sorted(outcomes.items()):
        print(f"{label:42} {mean(each):4.0%} of {len(each)}")


if __name__ == "__main__":
    main()
