"""Keep the gradebook's copy of a master's cells up to date, with every mark.

nbgrader's own generator refuses to add or remove a cell once there are submissions.
"""

import json
from collections.abc import Iterator
from typing import Any

from nbgrader import api, utils
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from autograde.assignment.master import Master, Notebook
from autograde.record import marks, retired

Wanted = dict[tuple[type, str], dict[str, Any]]  # the columns of each row, by its model and name

_MODELS = (api.GradeCell, api.SolutionCell, api.TaskCell, api.SourceCell)
_TABLES = {  # in which each submission has a row for a cell
    api.GradeCell: [api.Grade.__table__],
    api.SolutionCell: [api.Comment.__table__],
    api.TaskCell: [api.Grade.__table__, api.Comment.__table__],
}


def enter_cells(book: api.Gradebook, master: Master) -> None:
    """In one transaction, and only where something has changed."""
    db = book.db
    assignment = db.scalar(select(api.Assignment).filter_by(name=master.name))
    assignment = assignment or book.add_assignment(master.name)
    stored = {notebook.name: notebook for notebook in assignment.notebooks}
    for name in set(stored) - {notebook.name for notebook in master.notebooks}:
        _remove_notebook(db, stored[name])
    added = []
    for notebook in master.notebooks:
        row = stored.get(notebook.name) or api.Notebook(name=notebook.name, assignment=assignment)
        db.add(row)
        row.kernelspec = json.dumps(notebook.recorded.metadata.kernelspec)
        added += _update_cells(db, row, dict(_wanted(notebook)))
    db.flush()
    if added or len(stored) != len(master.notebooks):
        _complete_submissions(db, assignment.id, added)
        marks.note_unknown(db)
    db.commit()


def _wanted(notebook: Notebook) -> Iterator[tuple[tuple[type, str], dict[str, Any]]]:
    for slot, cell in zip(notebook.cells, notebook.recorded.cells, strict=True):
        name, points = slot.grade_id, {"max_score": slot.points, "cell_type": slot.cell_type}
        if slot.points is not None:
            yield (api.TaskCell if slot.kind == "task" else api.GradeCell, name), points
        if slot.own:
            yield (api.SolutionCell, name), {}
        if slot.kind != "free":
            text = {"source": cell.source, "checksum": cell.metadata.nbgrader.get("checksum")}
            kind = {"cell_type": slot.cell_type, "locked": utils.is_locked(cell)}
            yield (api.SourceCell, name), text | kind


def _update_cells(db: Session, notebook: api.Notebook, wanted: Wanted) -> list[api.BaseCell]:
    """Returns the new cells that take grades or comments."""
    db.flush()
    stored = {
        (model, cell.name): cell
        for model in _MODELS
        for cell in db.scalars(select(model).filter_by(notebook_id=notebook.id))
    }
    for key in stored.keys() - wanted.keys():
        _remove_cell(db, stored[key])
    added = []
    for (model, name), columns in wanted.items():
        if cell := stored.get((model, name)):
            for column, value in columns.items():
                setattr(cell, column, value)
            continue
        db.add(cell := model(name=name, notebook=notebook, **columns))
        if model is api.SourceCell:
            retired.note_cell(db, cell, is_retired=False)
        else:
            added.append(cell)
    return added


def _remove_cell(db: Session, cell: Any) -> None:
    if isinstance(cell, api.SourceCell):
        retired.note_cell(db, cell, is_retired=True)
    else:
        retired.put_away(db, cell)
    db.delete(cell)
    db.flush()


def _remove_notebook(db: Session, notebook: api.Notebook) -> None:
    _update_cells(db, notebook, {})
    submitted = api.SubmittedNotebook.__table__
    db.execute(submitted.delete().filter_by(notebook_id=notebook.id))
    db.expire(notebook)
    db.delete(notebook)


def _complete_submissions(db: Session, assignment_id: str, added: list[api.BaseCell]) -> None:
    """Give each submission its rows for the new notebooks and cells."""
    Submitted = api.SubmittedNotebook
    own = select(api.Notebook.id, api.Notebook.name).filter_by(assignment_id=assignment_id)
    names = {row.id: row.name for row in db.execute(own)}
    submissions = select(api.SubmittedAssignment.id).filter_by(assignment_id=assignment_id)
    for submission in db.scalars(submissions).all():
        mine = select(Submitted.notebook_id, Submitted.id).filter_by(assignment_id=submission)
        submitted = {row.notebook_id: row.id for row in db.execute(mine)}
        for notebook in names.keys() - submitted.keys():
            submitted[notebook] = api.new_uuid()
            row = {"id": submitted[notebook], "assignment_id": submission, "notebook_id": notebook}
            db.execute(insert(Submitted.__table__), row)
        for cell in added:
            for table in _TABLES[type(cell)]:
                old = retired.take_back(db, table.name, submission, cell, names.values())
                place = {"cell_id": cell.id, "notebook_id": submitted[cell.notebook_id]}
                db.execute(insert(table), old | place)
