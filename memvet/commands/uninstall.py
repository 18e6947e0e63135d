"""Remove what install added, and put back what it replaced. Memories, the index and the log stay."""

import argparse

from memvet.commands.install import installer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    installer.add_shared_options(parser)


def run(args: argparse.Namespace) -> int:
    return int(installer.uninstall(args))
