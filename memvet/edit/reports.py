"""Keep lint-reports/: file this week's report, and thin out the old ones. What the run saw goes to the state folder."""

import json
from datetime import date
from pathlib import Path
from typing import Any

from memvet.atomic import replacing
from memvet.edit.cloning import keep_out_of_git
from memvet.edit.versions import record_all
from memvet.engine.results import Run
from memvet.host.places import Places
from memvet.memory.dates import read_date
from memvet.memory.last_run import OLD_LAST_RUN, last_run_file, load_last_run
from memvet.memory.log import fingerprints
from memvet.probe.files import read, without_tilde
from memvet.probe.memory import LOG, MAX_LOG_BYTES, PROJECT_LOG_TITLE, REPORTS
from memvet.probe.projects import known_projects

RECENT_REPORTS = 8
MONTHLY_REPORTS = 12


def file_weekly(places: Places, today: date, report: str, run: Run | None) -> Path:
    """Save today's report and return its path. `run` is None when the lint broke before it had a result."""
    reports, record = places.memory_dir / REPORTS, last_run_file(places.state_dir, places.memory_dir)
    reports.mkdir(exist_ok=True)
    keep_out_of_git(reports)
    _replace(reports / f"{today}.md", report)
    seen = json.dumps(_seen(places, today, run))
    places.state_dir.mkdir(0o700, parents=True, exist_ok=True)
    record.parent.mkdir(exist_ok=True)
    _replace(record, seen)
    (places.memory_dir / OLD_LAST_RUN).unlink(missing_ok=True)
    projects = known_projects(str(places.home), str(places.claude_dir), str(places.dev_dir))
    record_all(str(places.state_dir), projects, str(places.memory_dir))
    for day in outdated([day for old in reports.glob("????-??-??.md") if (day := read_date(old.stem))], today):
        (reports / f"{day}.md").unlink(missing_ok=True)
    return reports / f"{today}.md"


def outdated(days: list[date], today: date) -> list[date]:
    """The reports to delete. The newest few are kept, and before those the last of each month for a year."""
    older = sorted(day for day in days if day <= today)[:-RECENT_REPORTS]
    last_of_month = {(day.year, day.month): day for day in older}
    kept = list(last_of_month.values())[-MONTHLY_REPORTS:]
    return [day for day in older if day not in kept]


def _seen(places: Places, today: date, run: Run | None) -> dict[str, Any]:
    seen = load_last_run(places.state_dir, places.memory_dir)
    known, findings = set(seen.get("findings", ())), run.findings if run else []
    is_broken = run is None or run.exit_status == 2
    seen |= {
        "format": 1,
        "date": str(today),
        # What a broken run did not get to is not gone, and must not come back as new.
        "findings": sorted({finding.key for finding in findings} | (known if is_broken else set())),
        "new": sum(finding.fails and finding.key not in known for finding in findings),
        "broken": is_broken,
    }
    # An edited log stays a finding until it is restored or acked, so it does not become the next baseline.
    for result in run.results if run else ():
        if result.rule == "log-append-only" and result.status in ("passed", "not-applicable"):
            folder = Path(without_tilde(result.folder, str(places.home))) if result.project else places.memory_dir
            log = read(str(folder / LOG), MAX_LOG_BYTES)
            if log and not result.project:
                seen["log"] = list(fingerprints(log["text"]).values())
            elif log and log["text"].startswith(PROJECT_LOG_TITLE):
                seen.setdefault("project_logs", {})[str(folder)] = list(fingerprints(log["text"]).values())
    return seen


def _replace(path: Path, text: str) -> None:
    """Whole or not at all, even when the timer and a session start run at once."""
    with replacing(path) as draft:
        Path(draft).write_text(text, encoding="utf-8")
