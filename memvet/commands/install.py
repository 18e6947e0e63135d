"""`install` and `uninstall`, which hand over to the installer."""

import argparse
import runpy

from memvet.resources import resource

installer = runpy.run_path(str(resource("installer") / "install.py"))["cli"]


def add_install_arguments(parser: argparse.ArgumentParser) -> None:
    installer.add_install_options(parser)


def run_install(args: argparse.Namespace) -> int:
    """Install the memory harness, or bring it up to date. Your own settings, instructions and memories are kept."""
    return int(installer.install(args))


def add_uninstall_arguments(parser: argparse.ArgumentParser) -> None:
    installer.add_shared_options(parser)


def run_uninstall(args: argparse.Namespace) -> int:
    """Remove what install added, and put back what it replaced. Memories, indexes and logs stay."""
    return int(installer.uninstall(args))
