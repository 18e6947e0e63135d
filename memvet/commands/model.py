"""Choose the model with which `search`, `new` and `review` also match by meaning. It needs `memvet[semantic]`.

This is the only command that downloads a model. It then runs on this machine, and no memory is sent anywhere.
"""

import argparse

from memvet.display import displayable
from memvet.host.places import find_places
from memvet.options import add_where_options, where_from
from memvet.search.model import DEFAULT, choose, turn_off


def add_arguments(parser: argparse.ArgumentParser) -> None:
    choice = parser.add_mutually_exclusive_group()
    meaning = f"a name on the Hugging Face hub, or a folder, with tokenizer.json and an ONNX file (default: {DEFAULT})"
    choice.add_argument("model", nargs="?", metavar="NAME|DIR", help=meaning)
    choice.add_argument("--off", action="store_true", help="match by words alone")
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    places = find_places(where_from(args))
    if args.off:
        turn_off(places.state_dir)
        print("Memories are now matched by words alone.")
    else:
        choose(args.model or DEFAULT, places.state_dir, places.cache_dir)
        print(displayable(f"Memories are now matched by meaning too, with {args.model or DEFAULT}."))
    return 0
