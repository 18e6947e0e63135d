"""Install the memory harness, or bring it up to date. Your own settings, instructions and memories are kept."""

import argparse
import runpy

from memvet.resources import resource

installer = runpy.run_path(str(resource("installer") / "install.py"))["cli"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    installer.add_install_options(parser)


def run(args: argparse.Namespace) -> int:
    return int(installer.install(args))
