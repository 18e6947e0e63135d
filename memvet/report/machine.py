"""The reports for programs: JSON, JUnit and SARIF. None of them leaves a finding out."""

import json
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import fromstring, indent, tostring

from memvet import __version__
from memvet.display import displayable
from memvet.engine.results import Finding, Result, Run
from memvet.report.outline import STATUS_WORDS, sections, summary, unanswered


def as_json(run: Run) -> str:
    head = {"format": 1, "memvet": __version__, "date": run.date, "agent": run.agent, "model": run.model}
    head |= {"summary": summary(run), "exit_status": run.exit_status}
    lists = {
        "targets": run.overviews,
        "results": [_result(result) for result in run.results],
        "findings": [finding._asdict() for finding in run.findings],
    }
    # One row a line: it diffs and greps well, and `indent` would switch off the encoder that is written in C.
    encode = json.JSONEncoder(ensure_ascii=False).encode
    parts = [f"{encode(key)}: {encode(value)}" for key, value in head.items()]
    parts += [f'"{key}": [' + ",".join(f"\n    {encode(row)}" for row in rows) + "\n  ]" for key, rows in lists.items()]
    return "{\n  " + ",\n  ".join(parts) + "\n}\n"


def _result(result: Result) -> dict[str, Any]:
    return vars(result) | {"findings": len(result.findings), "evidence": [step._asdict() for step in result.evidence]}


def with_rule_names(junit: str, run: Run) -> str:
    """pytest's JUnit report, with each test named after its rule, and nothing that describes the runner."""
    root = fromstring(junit)
    marks = {result.rule: result.mark for result in run.results}
    for case in root.iter("testcase"):
        label = case.get("name", "").partition("[")[2].removesuffix("]")
        if id := max((id for id in marks if f"{label}-".startswith(f"{id}-")), key=len, default=""):
            rest = label[len(id) + 1 :]
            case.attrib.update(classname=f"memvet.{marks[id]}", name=f"{id}[{rest}]" if rest else id)
    for element in root.iter():
        element.attrib = {key: value for key, value in element.items() if key not in ("time", "hostname")}
        element.attrib |= {"timestamp": f"{run.date}T00:00:00"} if element.tag == "testsuite" else {}
        element.text = None if element.tag == "skipped" else element.text and displayable(element.text, multiline=True)
        element.attrib |= (
            {"message": displayable(element.attrib["message"], multiline=True)} if "message" in element.attrib else {}
        )
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def as_sarif(run: Run) -> str:
    rules = [{"id": section.rule, "shortDescription": {"text": section.title}} for section in sections(run)]
    notifications = [
        {
            "level": "warning" if gap.status == "not-verified" else "error",
            "message": {"text": f"{STATUS_WORDS[gap.status]} on {gap.host} ({', '.join(gap.rules)}): {gap.reason}"},
        }
        for gap in unanswered(run)
    ]
    sarif_run = {
        "tool": {"driver": {"name": "memvet", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": run.exit_status != 2, "toolExecutionNotifications": notifications}],
        "results": [_sarif_result(finding) for finding in run.findings],
    }
    return json.dumps({"version": "2.1.0", "runs": [sarif_run]}, ensure_ascii=False) + "\n"


def _sarif_result(finding: Finding) -> dict[str, Any]:
    if finding.path.startswith("/"):
        artifact = {"uri": f"file://{quote(finding.path)}"}
    else:
        base = "HOME" if finding.path.startswith("~/") else "MEMORY_DIR"
        artifact = {"uri": quote(finding.path.removeprefix("~/")), "uriBaseId": base}
    region = {"region": {"startLine": finding.line}} if finding.line else {}
    text = f"{finding.path} {finding.message}. {finding.fix}"
    return {
        "ruleId": finding.rule,
        "level": finding.severity,
        "message": {"text": text.replace("[", "\\[").replace("]", "\\]")},  # brackets would make a link
        "locations": [{"physicalLocation": {"artifactLocation": artifact, **region}}],
        "partialFingerprints": {"memvet/v1": finding.key},
        "properties": {"host": finding.host, "folder": finding.folder, "project": finding.project},
    }
