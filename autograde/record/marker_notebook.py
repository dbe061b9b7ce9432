"""The notebooks that a marker sees in formgrader."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

from autograde.assignment import markers
from autograde.assignment.master import Notebook
from autograde.assignment.slots import Slot
from autograde.repair import Laid
from autograde.run.job import Output
from autograde.scoring.scored import Scored

Json = dict[str, Any]


def marker_notebook(notebook: Notebook, scored: Scored) -> str:
    """The repaired notebook with the verdicts, the outputs and the rubrics."""
    attachments = {name: data for c in notebook.cells for name, data in c.attachments.items()}
    cells = []
    for index, laid in scored.repaired.of_notebook(notebook.name).items():
        cells.append(_cell(laid, scored.findings.outputs.get(index, Output()), attachments))
        remarks = [*_about_the_question(laid.slot), *_about_the_answer(index, laid.slot, scored)]
        cells += map(_for_the_marker, remarks)
    metadata = notebook.released.metadata
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 4})


def _cell(laid: Laid, output: Output, attachments: Json) -> Json:
    metadata = {"nbgrader": laid.slot.metadata["nbgrader"]} if laid.slot else {}
    cell: Json = {"cell_type": laid.cell.type, "source": laid.cell.source, "metadata": metadata}
    if laid.cell.type == "code":
        return cell | {"execution_count": None, "outputs": list(_outputs(output))}
    if laid.own:
        # Formgrader renders HTML in Markdown. An invisible word joiner keeps a tag as text.
        cell["source"] = re.sub(r"<(?=[A-Za-z/!?])", "<\u2060", laid.cell.source)
    used = {name: data for name, data in attachments.items() if name in laid.cell.source}
    return cell | {"attachments": used | laid.cell.pictures}


def _outputs(output: Output) -> Iterator[Json]:
    if output.text:
        yield {"output_type": "stream", "name": "stdout", "text": output.text + "\n"}
    for image in output.images:
        yield {"output_type": "display_data", "metadata": {}, "data": {"image/png": image}}


def _about_the_question(slot: Slot | None) -> Iterator[str]:
    if slot is None:
        return
    if slot.manual:
        model = "\n".join(markers.secret_regions(slot.source)) or slot.source * slot.own
        if model.strip():
            yield _as_code("The model solution:", model) if slot.cell_type == "code" else model
    if slot.points is not None and slot.weight != 1:
        yield f"Mark this out of {slot.points:g}. The course scales that to {slot.worth:g}."


def _about_the_answer(index: int, slot: Slot | None, scored: Scored) -> Iterator[str]:
    if remark := scored.findings.remarks.get(index):
        yield _as_code("From the grader:", remark)
    if slot and slot.kind == "test" and (edit := scored.verdicts[slot.name].suggestion):
        words = "This one edit mends the first aspect that the answer fails."
        yield _as_code(f"{words} It has earned no points.", edit)


def _as_code(words: str, text: str) -> str:
    """The text stands in an indented block, and cannot close the region around it."""
    lines = text.replace("MARK SCHEME", "MARK\u00a0SCHEME").splitlines()
    return f"{words}\n\n" + textwrap.indent("\n".join(lines), "    ")


def _for_the_marker(text: str) -> Json:
    """nbgrader_config.py has nbgrader cut this region out of any feedback that it makes."""
    quoted = re.sub(r"^", "> ", f"**For the marker.** {text.strip()}", flags=re.M)
    source = f"<!-- BEGIN MARK SCHEME -->\n\n{quoted}\n\n<!-- END MARK SCHEME -->"
    return {"cell_type": "markdown", "metadata": {}, "source": source}
