"""Check that the harness is installed and works. It changes nothing. --format=md gives the report to paste back."""

import argparse

from memvet.commands.checking import add_checking_arguments, check_and_report
from memvet.options import VERIFY


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_checking_arguments(parser, VERIFY)


def run(args: argparse.Namespace) -> int:
    return check_and_report("install", args)
