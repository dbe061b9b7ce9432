"""The notebook that a marker sees in formgrader."""

import json
import re
from collections.abc import Mapping
from typing import Any

from autograde.assignment.master import Master
from autograde.check.judge import Verdict
from autograde.repair import Repaired
from autograde.run.job import Job, Report

_SOLUTION = re.compile(r"^.*BEGIN SOLUTION.*\n([\s\S]*?)^.*END SOLUTION", flags=re.M)


def notebook(
    master: Master, repaired: Repaired, job: Job, report: Report, verdicts: Mapping[str, Verdict]
) -> str:
    """The repaired notebook with the verdicts, the experiment's output and the rubrics, as JSON."""
    outputs: dict[int, list[dict[str, Any]]] = {}
    for index, step in enumerate(job.steps):
        texts = [report.printed.get(index), report.errors.get(index), report.stopped.get(index)]
        if step.kind == "probe":
            verdict = verdicts[step.text]
            texts = [f"{verdict.score:g} of {verdict.maximum:g}", *verdict.hints, verdict.problem]
        shown = outputs.setdefault(step.cell, [])
        if text := "\n".join(filter(None, texts)):
            shown.append({"output_type": "stream", "name": "stdout", "text": text + "\n"})
        for image in report.images.get(index, []):
            shown.append(
                {"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}
            )

    cells: list[dict[str, Any]] = []
    for index, laid in enumerate(repaired.cells):
        slot = laid.slot
        cell: dict[str, Any] = {"cell_type": laid.cell.type, "source": laid.cell.source}
        cell["metadata"] = {"nbgrader": slot.metadata["nbgrader"]} if slot else {}
        if laid.cell.type == "code":
            cell |= {"execution_count": None, "outputs": outputs.get(index, [])}
        elif laid.own:
            # Formgrader renders HTML in Markdown. An invisible word joiner keeps a tag as text.
            cell["source"] = re.sub(r"<(?=[A-Za-z/!?])", "<\u2060", laid.cell.source)
            cell["attachments"] = laid.cell.pictures
        cells.append(cell)
        if slot and slot.kind == "written":
            # nbgrader_config.py has nbgrader cut this region out of any feedback that it makes.
            rubric = "\n".join(_SOLUTION.findall(slot.source))
            quoted = re.sub(r"^", "> ", f"**For the marker.** {rubric.strip()}", flags=re.M)
            source = f"<!-- BEGIN MARK SCHEME -->\n\n{quoted}\n\n<!-- END MARK SCHEME -->"
            cells.append({"cell_type": "markdown", "metadata": {}, "source": source})
    document = {"cells": cells, "metadata": master.notebook.metadata}
    return json.dumps(document | {"nbformat": 4, "nbformat_minor": 4})
