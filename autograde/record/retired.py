"""Cells that a master no longer has, and their marks. Both are tables of our own in the gradebook.

nbgrader would count a mark that stayed in its tables. Here it waits for its cell to come back.
"""

from collections.abc import Collection
from typing import Any

from nbgrader import api
from sqlalchemy import JSON, Boolean, Column, MetaData, String, Table, delete, insert, select
from sqlalchemy.orm import Session

from autograde.assignment.master import Retired

Row = dict[str, Any]

_TABLES = MetaData()
_CELLS = Table(
    "course_retired_cell",
    _TABLES,
    Column("assignment_id", String, primary_key=True),
    Column("notebook", String, primary_key=True),
    Column("cell", String, primary_key=True),
    Column("is_own", Boolean),
)
_ROWS = Table(
    "course_retired_row",
    _TABLES,
    Column("id", String, primary_key=True),
    Column("table", String),  # "grade" or "comment"
    Column("submission_id", String),
    Column("notebook", String),
    Column("cell", String),
    Column("content", JSON),
)


def prepare(db: Session) -> None:
    _TABLES.create_all(db.connection())


def cells_of(db: Session, assignment_id: str) -> Retired:
    rows = db.execute(select(_CELLS).filter_by(assignment_id=assignment_id))
    return {(row.notebook, row.cell): row.is_own for row in rows}


def note_cell(db: Session, cell: api.SourceCell, is_retired: bool) -> None:
    notebook = cell.notebook
    key = {"assignment_id": notebook.assignment_id, "notebook": notebook.name, "cell": cell.name}
    db.execute(delete(_CELLS).filter_by(**key))
    if is_retired:
        db.execute(insert(_CELLS), key | {"is_own": not cell.locked})


def put_away(db: Session, cell: api.BaseCell) -> None:
    """Move every grade and comment on a cell out of nbgrader's tables."""
    submitted = api.SubmittedNotebook.__table__
    for table in (api.Grade.__table__, api.Comment.__table__):
        found = select(table, submitted.c.assignment_id).join_from(table, submitted)
        for row in db.execute(found.where(table.c.cell_id == cell.id)).mappings().all():
            content = dict(row)
            place = {"notebook": cell.notebook.name, "cell": cell.name, "table": table.name}
            owner = {"id": content["id"], "submission_id": content.pop("assignment_id")}
            db.execute(insert(_ROWS), place | owner | {"content": content})
        db.execute(delete(table).filter_by(cell_id=cell.id))


def take_back(
    db: Session, table: str, submission_id: str, cell: api.BaseCell, notebooks: Collection[str]
) -> Row:
    """The row that was put away for this cell, if any. Its notebook may have been renamed since."""
    rows = db.execute(
        select(_ROWS).filter_by(table=table, submission_id=submission_id, cell=cell.name)
    )
    fits = [r for r in rows if r.notebook == cell.notebook.name or r.notebook not in notebooks]
    if not fits:
        return {}
    row = max(fits, key=lambda row: row.notebook == cell.notebook.name)
    db.execute(delete(_ROWS).filter_by(id=row.id))
    return dict(row.content)


def drop_orphans(db: Session) -> None:
    submissions = select(api.SubmittedAssignment.id)
    db.execute(delete(_ROWS).where(_ROWS.c.submission_id.not_in(submissions)))
