"""Say what a rule checks and why. With no rule, list them all."""

import argparse

from memvet.commands.checking import add_rules_option, own_rule_folders
from memvet.engine.catalogue import load_rules, report_order, require_known, rules_below
from memvet.engine.rule import Rule
from memvet.options import add_where_options

_INTROS = {
    "md": """\
# Rules

The severity is a rule's usual one: errors and warnings fail a check, and notes never do. "§" refers to the spec.
""",
    "table": """\
# Rules

`memvet explain RULE` says why a rule matters and exactly what it reports, and `memvet explain --format=md` does so for
all of them. `memvet explain --format=table` writes this page.

The severity is a rule's usual one: errors and warnings fail a check, and notes never do. "Fixable" means that
[`memvet fix`](upkeep.md#repairing-findings) can repair some of its findings.
""",
}
_TABLE_HEAD = "| Rule | Severity | What must hold |\n|---|---|---|"
_HALVES = {"lint": "`memvet lint`", "install": "`memvet verify`"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule's id, such as stale-project")
    parser.add_argument(
        "--format",
        choices=["text", "md", "table"],
        default="text",
        help="md lists each rule's whole text, and table gives each a row of a Markdown table",
    )
    add_rules_option(parser)
    add_where_options(parser)


def run(args: argparse.Namespace) -> int:
    rules = load_rules() + [rule for folder in own_rule_folders(args) for rule in rules_below(folder)]
    rules.sort(key=report_order)
    if args.rule:
        require_known([args.rule], "the command")
        rule = next(rule for rule in rules if rule.id == args.rule)
        text = f"{rule.id} ({_traits(rule)})\n\n{rule.doc}"
        print({"text": text, "md": _entry(rule), "table": _table([rule])}[args.format])
        return 0
    lines = [_INTROS[args.format]] if args.format in _INTROS else []
    width = max(len(rule.id) for rule in rules)
    for mark, command in _HALVES.items():
        half = [rule for rule in rules if rule.half == mark]
        if args.format == "md":
            lines += [f"## Run by {command}\n", *map(_entry, half)]
        elif args.format == "table":
            lines += [f"## Run by {command}\n", _table(half), ""]
        else:
            lines += [f"Run by {command}:", *(f"  {rule.id:<{width}}  {rule.title}" for rule in half), ""]
    print("\n".join(lines).rstrip())
    return 0


def _table(rules: list[Rule]) -> str:
    return "\n".join([_TABLE_HEAD, *map(_row, rules)])


def _row(rule: Rule) -> str:
    severity = f"{rule.severity}, fixable" if rule.repair else rule.severity
    title = rule.title.replace("|", "\\|")
    return f"| `{rule.id}` | {severity} | {title} |"


def _entry(rule: Rule) -> str:
    return f"### {rule.id}\n\n*{_traits(rule)}*\n\n{rule.doc}\n"


def _traits(rule: Rule) -> str:
    traits = {
        rule.severity: True,
        f"§{rule.spec}": rule.spec,
        "harness only": rule.harness_only,
        "fixable": rule.repair,
        "also after each write": rule.on_write,
        "only with --live": "live" in rule.marks,
    }
    return "; ".join(trait for trait, applies in traits.items() if applies)
