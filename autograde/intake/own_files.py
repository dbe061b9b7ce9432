"""The files that a student's notebook may need, of those that came with it."""

import base64
from collections.abc import Sequence
from pathlib import PurePosixPath

from autograde.assignment.master import Master
from autograde.errors import Unreadable
from autograde.intake.archive import File
from autograde.intake.work import Note

_ROOM = 16 * 2**20  # bytes, for all of them
_MOST_FILES = 200


def own_files(
    master: Master, notebook: File, files: Sequence[File]
) -> tuple[dict[str, str], list[Note]]:
    """By their paths from the notebook, in base64, and a note on each that cannot be had.

    A keyed exercise needs Python files at most. The master's own files are always the master's.
    """
    folder, room = PurePosixPath(notebook.path).parent, _ROOM
    takes_data = any(one.is_ordinary for one in master.notebooks)
    kept: dict[str, str] = {}
    notes = []
    for file in sorted(files, key=lambda file: (not file.name.endswith(".py"), file.size)):
        path = _seen_from(folder, file)
        is_helper = path.endswith(".py") and "/" not in path
        if not path or path in master.side_files or not (takes_data or is_helper):
            continue
        if file.size > room or len(kept) == _MOST_FILES:
            notes.append(Note(f"There was no room for {file.path} and any larger file.", True))
            break
        try:
            if not any(other.path == file.path and other.upload > file.upload for other in files):
                kept[path] = base64.b64encode(file.read()).decode()
                room -= file.size
        except Unreadable as reason:
            notes.append(Note(f"{file.path} {reason}.", attention=True))
    return kept, notes


def _seen_from(folder: PurePosixPath, file: File) -> str:
    """Empty for a file that is outside the folder, or hidden."""
    path = PurePosixPath(file.path)
    parts = path.relative_to(folder).parts if path.is_relative_to(folder) else ()
    return "" if any(part.startswith((".", "/")) for part in parts) else "/".join(parts)
