"""Say what a rule checks and why. With no rule, list them all."""

import argparse

from memvet.commands.checking import add_rules_option, own_rule_folders
from memvet.engine.catalogue import load_rules, report_order, require_known, rules_below
from memvet.engine.rule import Rule
from memvet.options import add_where_options

_CATALOGUE_INTRO = """\
# Rules

`memvet explain --format=md` writes this page from the rules' docstrings. The severity is a rule's usual one: errors and
warnings fail a check, and notes never do. "§" refers to [the spec](spec.md).
"""
_HALVES = {"lint": "`memvet lint`", "install": "`memvet verify`"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id, such as stale-project")
    parser.add_argument("--format", choices=["text", "md"], default="text", help="md lists each rule's whole text")
    add_rules_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    rules = load_rules() + [rule for folder in own_rule_folders(args) for rule in rules_below(folder)]
    rules.sort(key=report_order)
    if args.rule:
        require_known([args.rule], "the command")
        rule = next(rule for rule in rules if rule.id == args.rule)
        print(_entry(rule) if args.format == "md" else f"{rule.id} ({_traits(rule)})\n\n{rule.doc}")
        return 0
    lines = [_CATALOGUE_INTRO] if args.format == "md" else []
    width = max(len(rule.id) for rule in rules)
    for mark, command in _HALVES.items():
        half = [rule for rule in rules if rule.half == mark]
        if args.format == "md":
            lines += [f"## Run by {command}\n", *map(_entry, half)]
        else:
            lines += [f"Run by {command}:", *(f"  {rule.id:<{width}}  {rule.title}" for rule in half), ""]
    print("\n".join(lines).rstrip())
    return 0


def _entry(rule: Rule) -> str:
    return f"### {rule.id}\n\n*{_traits(rule)}*\n\n{rule.doc}\n"


def _traits(rule: Rule) -> str:
    traits = {
        rule.severity: True,
        f"§{rule.spec}": rule.spec,
        "harness only": rule.harness_only,
        "also after each write": rule.on_write,
        "only with --live": "live" in rule.marks,
    }
    return "; ".join(trait for trait, applies in traits.items() if applies)
