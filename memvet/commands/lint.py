"""Check the memories, the index, the log and the instructions. It changes nothing, and needs no install."""

import argparse

from memvet.commands.checking import add_checking_arguments, check_and_report
from memvet.options import LINT


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_checking_arguments(parser, LINT)


def run(args: argparse.Namespace) -> int:
    return check_and_report("lint", args)
