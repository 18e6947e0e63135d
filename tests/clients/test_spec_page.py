"""docs/spec.md and the rules say the same about which clause each rule enforces."""

import re

from memvet.engine.catalogue import load_rules
from tests.support.processes import ROOT

CLAUSES = {"A", *map(str, range(11)), *(f"6.{number}" for number in range(1, 10))} - {"6"}
ROWS = re.findall(
    r"^\| ([\d.]+|A) \| .+ \| (.+) \|$", (ROOT / "docs/spec.md").read_text(encoding="utf-8"), re.MULTILINE
)


def test_every_clause_is_stated():
    assert {clause for clause, _ in ROWS} == CLAUSES


def test_every_requirement_has_rules_or_a_reason():
    assert [cell for _, cell in ROWS if not re.fullmatch(r"`[\w-]+`(, `[\w-]+`)*|None: .{20,}", cell)] == []


def test_the_page_and_the_rules_name_each_other():
    stated = {(clause, id.strip("`")) for clause, cell in ROWS if cell.startswith("`") for id in cell.split(", ")}
    assert stated == {(clause, rule.id) for rule in load_rules() if rule.spec for clause in rule.spec.split(", ")}
