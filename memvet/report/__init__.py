"""Render a Run. Its text is already free of secrets and control characters; each format adds its own escaping.

A renderer is imported only when it is asked for.
"""

from memvet.engine.results import Run

FORMATS = ("text", "md", "html", "json", "junit", "sarif")  # pytest writes HTML and JUnit itself


def render(run: Run, format: str, colour: bool = False, *, notes: bool = False, long: bool = False) -> str:
    """`colour`, `notes` and `long` are for the text report alone."""
    if format == "text":
        from memvet.report.terminal import View, as_text

        return as_text(run, View(colour, notes, long))
    if format == "md":
        from memvet.report.templates import render_template

        return render_template("report.md.j2", run)
    from memvet.report import machine

    return {"json": machine.as_json, "sarif": machine.as_sarif}[format](run)
