"""The notebook that a marker sees in formgrader."""

import json
import re
import textwrap
from collections import defaultdict
from typing import Any

from autograde.assignment import markers
from autograde.assignment.master import Master
from autograde.check.verdict import Verdict
from autograde.repair import Laid
from autograde.scoring.scored import Scored

Json = dict[str, Any]


def marker_notebook(master: Master, scored: Scored) -> str:
    """The repaired notebook with the verdicts, the experiment's output and the rubrics."""
    outputs, cells = _outputs(scored), []
    for index, laid in enumerate(scored.repaired.cells):
        cells.append(_cell(laid, outputs[index]))
        if laid.slot and laid.slot.kind == "written":
            cells.append(_for_the_marker("\n".join(markers.solutions(laid.slot.source))))
        elif laid.slot and laid.slot.kind == "test":
            cells += _suggestion(scored.verdicts[laid.slot.exercises[0]])
    document = {"cells": cells, "metadata": master.metadata, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(document)


def _outputs(scored: Scored) -> defaultdict[int, list[Json]]:
    """By the index of the cell."""
    outputs: defaultdict[int, list[Json]] = defaultdict(list)
    for index, step in enumerate(scored.job.steps):
        shown = outputs[step.cell]
        if text := _text_of_step(scored, index):
            shown.append({"output_type": "stream", "name": "stdout", "text": text + "\n"})
        for image in scored.transcript.images.get(index, []):
            data = {"image/png": image}
            shown.append({"output_type": "display_data", "metadata": {}, "data": data})
    return outputs


def _text_of_step(scored: Scored, index: int) -> str:
    step, transcript = scored.job.steps[index], scored.transcript
    if step.kind == "probe":
        verdict = scored.verdicts[step.text]
        sentences = [f"{verdict.score:g} of {verdict.maximum:g}", verdict.credit, *verdict.advice]
        lines = [*(textwrap.fill(sentence, 100) for sentence in sentences), verdict.example]
    else:
        sources = transcript.printed, transcript.errors, transcript.stopped
        lines = [source.get(index, "") for source in sources]
    return "\n".join(filter(None, lines))


def _cell(laid: Laid, outputs: list[Json]) -> Json:
    metadata = {"nbgrader": laid.slot.metadata["nbgrader"]} if laid.slot else {}
    cell: Json = {"cell_type": laid.cell.type, "source": laid.cell.source, "metadata": metadata}
    if laid.cell.type == "code":
        cell |= {"execution_count": None, "outputs": outputs}
    elif laid.own:
        # Formgrader renders HTML in Markdown. An invisible word joiner keeps a tag as text.
        cell["source"] = re.sub(r"<(?=[A-Za-z/!?])", "<\u2060", laid.cell.source)
        cell["attachments"] = laid.cell.pictures
    return cell


def _suggestion(verdict: Verdict) -> list[Json]:
    """The student's text stands in an indented block, and cannot close the region around it."""
    if not verdict.suggestion:
        return []
    edit = textwrap.indent(verdict.suggestion.replace("MARK SCHEME", "MARK\u00a0SCHEME"), "    ")
    words = "This one edit mends the first aspect that the answer fails. It has earned no points."
    return [_for_the_marker(f"{words}\n\n{edit}")]


def _for_the_marker(text: str) -> Json:
    """nbgrader_config.py has nbgrader cut this region out of any feedback that it makes."""
    quoted = re.sub(r"^", "> ", f"**For the marker.** {text.strip()}", flags=re.M)
    source = f"<!-- BEGIN MARK SCHEME -->\n\n{quoted}\n\n<!-- END MARK SCHEME -->"
    return {"cell_type": "markdown", "metadata": {}, "source": source}
