"""The reports for programs: JSON, JUnit and SARIF. None of them leaves a finding out."""

import json
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from memvet import __version__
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


def as_junit(run: Run) -> str:
    root = Element("testsuites", name="memvet")
    for host in run.hosts:
        suite = SubElement(root, "testsuite", name=host, timestamp=f"{run.date}T00:00:00")
        for result in (result for result in run.results if result.host == host):
            _add_case(suite, result)
        for attribute, tag in (("tests", ""), ("failures", "/failure"), ("errors", "/error"), ("skipped", "/skipped")):
            suite.set(attribute, str(len(suite.findall(f"testcase{tag}"))))
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _add_case(suite: Element, result: Result) -> None:
    name = f"{result.rule}[{result.project}]" if result.project else result.rule
    case = SubElement(suite, "testcase", classname=f"memvet.{result.mark}", name=name, file=result.folder)
    listing = "\n".join(f"{f.severity}: {f.location} {f.message} [{f.id}] {f.fix}" for f in result.findings)
    if result.status == "failed":
        SubElement(case, "failure", message=result.title).text = listing
        return
    if result.status != "passed":
        SubElement(
            case, "error" if result.broke else "skipped", message=f"{STATUS_WORDS[result.status]}: {result.reason}"
        )
    if listing:
        SubElement(case, "system-out").text = listing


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
