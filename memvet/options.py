"""The options that commands and `pytest checks/` share, declared once for both parsers."""

import argparse
from collections.abc import Iterable
from datetime import date
from typing import Any

from memvet.host.places import Where


def iso_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date in the form YYYY-MM-DD") from None


Declarations = dict[str, dict[str, Any]]

WHERE: Declarations = {
    "--home": {"metavar": "DIR", "help": "the home folder (default: yours)"},
    "--claude-dir": {"metavar": "DIR", "help": "the client's folder (default: $CLAUDE_CONFIG_DIR or ~/.claude)"},
    "--dev-dir": {"metavar": "DIR", "help": "the code that memories cite (default: $AILI_DEV_DIR or ~/Development)"},
    "--memory-dir": {"metavar": "DIR", "help": "use this one memory folder alone"},
    "--today": {"metavar": "YYYY-MM-DD", "type": iso_date, "help": "act as if this were the date"},
}
CHECKS: Declarations = {
    "--select": {"metavar": "RULE,...", "help": "run only these rules; `memvet explain` lists them"},
    "--since": {
        "metavar": "FILE",
        "help": "mark findings as new against this JSON report (default: the last weekly run)",
    },
    "--hosts": {"metavar": "URL,...", "help": "check these hosts, such as ssh://a,podman://b,ansible://group,local://"},
    "--ssh-config": {"metavar": "FILE", "help": "the ssh configuration for --hosts"},
    "--ansible-inventory": {"metavar": "FILE", "help": "the inventory for ansible:// hosts"},
    "--host-timeout": {
        "metavar": "SECONDS",
        "type": float,
        "default": 60.0,
        "help": "how long to wait for each answer of a host (default: 60)",
    },
}
LINT: Declarations = {
    "--project": {"metavar": "NAME|DIR", "help": "only this project's memory and instructions, or only `shared`"},
    "--all-projects": {"action": "store_true", "help": "the shared memory and every project (the default)"},
    "--profile": {
        "choices": ["v2", "native"],
        "help": "lint as the harness or as the client's own memory (default: detected)",
    },
}
CHANGED: Declarations = {
    "--changed": {"metavar": "REF", "help": "name the memories that mention files changed since this git revision"},
}
VERIFY: Declarations = {
    "--live": {
        "action": "store_true",
        "help": "also run your `claude` on a copy of the harness, against a stand-in API",
    },
    "--agent-name": {"metavar": "NAME", "help": "the agent that is reporting"},
    "--model": {"metavar": "NAME", "help": "the model that is reporting"},
}


def where_from(args: argparse.Namespace) -> Where:
    return Where(args.home, args.claude_dir, args.dev_dir, args.memory_dir)


def add_options(parser: argparse.ArgumentParser, title: str, declarations: Declarations) -> None:
    group = parser.add_argument_group(title)
    for name, settings in declarations.items():
        group.add_argument(name, **settings)


def add_where_options(parser: argparse.ArgumentParser) -> None:
    add_options(parser, "where and when", WHERE)


def as_given(args: argparse.Namespace, names: Iterable[str]) -> list[str]:
    """Those of some options that were given, as they would be typed."""
    values = {name: getattr(args, name.removeprefix("--").replace("-", "_"), None) for name in names}
    given = {name: value for name, value in values.items() if value is not None and value is not False}
    return [name if value is True else f"{name}={value}" for name, value in given.items()]


def selected_rules(args: argparse.Namespace) -> set[str]:
    return {id.strip() for id in (args.select or "").split(",") if id.strip()}
