"""The reports for programs: JSON, JUnit and SARIF. None of them leaves a finding out."""

import json
import posixpath
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import fromstring, indent, tostring

from memvet import __version__
from memvet.display import displayable
from memvet.engine.results import Finding, Result, Run
from memvet.report.outline import STATUS_WORDS, sections, summary, unanswered

_HOME = {"description": {"text": "The user's home folder, which reports do not spell out."}}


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
    bases: dict[str, str] = {}
    checkouts = {(seen["host"], seen["folder"], seen["project"]): seen["checkouts"] for seen in run.overviews}
    results = [
        _sarif_result(one, _artifact(one, checkouts.get((one.host, one.folder, one.project), []), bases))
        for one in run.findings
    ]
    sarif_run = {
        "tool": {"driver": {"name": "memvet", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": run.exit_status != 2, "toolExecutionNotifications": notifications}],
        "originalUriBaseIds": {"HOME": _HOME} | {id: _located(f"{folder}/") for folder, id in bases.items()},
        "results": results,
    }
    return json.dumps({"version": "2.1.0", "runs": [sarif_run]}, ensure_ascii=False) + "\n"


def _result(result: Result) -> dict[str, Any]:
    return vars(result) | {"findings": len(result.findings), "evidence": [step._asdict() for step in result.evidence]}


def _artifact(finding: Finding, checkouts: list[list[str]], bases: dict[str, str]) -> dict[str, str]:
    """A file in a repository is given from that repository's root. `bases` gains each folder that is used as a base."""
    is_outside = finding.path.startswith(("/", "~/"))
    path = finding.path if is_outside else f"{finding.folder}/{finding.path}"
    for folder, root, prefix in checkouts:
        if f"{path}/".startswith(f"{folder}/"):
            relative = posixpath.normpath(posixpath.join(prefix, path[len(folder) + 1 :]))
            return {"uri": quote(relative), "uriBaseId": _base_id(root, "SRCROOT", bases)}
    if is_outside:
        return _located(path)
    return {"uri": quote(finding.path), "uriBaseId": _base_id(finding.folder, "MEMORY_DIR", bases)}


def _base_id(folder: str, kind: str, bases: dict[str, str]) -> str:
    if folder not in bases:
        earlier = sum(id.startswith(kind) for id in bases.values())
        bases[folder] = f"{kind}_{earlier + 1}" if earlier else kind
    return bases[folder]


def _located(path: str) -> dict[str, str]:
    if path.startswith("~/"):
        return {"uri": quote(path[2:]) or "./", "uriBaseId": "HOME"}
    return {"uri": f"file://{quote(path)}"}


def _sarif_result(finding: Finding, artifact: dict[str, str]) -> dict[str, Any]:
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
