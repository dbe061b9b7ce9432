"""Turn the bytes of a submitted file into cells, or say why that cannot be done."""

import json
import re
from dataclasses import replace
from typing import Any

from autograde.errors import Unreadable
from autograde.intake.work import Cell, Note

MAX_DEPTH, MAX_CELLS, MAX_TEXT, MAX_PICTURES = 100, 2000, 1_000_000, 10_000_000

_OTHER_KINDS = {
    b"%PDF": "a PDF",
    b"<": "a web page",
    b"PK": "an archive or an office document",
    b"\x89PNG": "a picture",
    b"\xff\xd8": "a picture",
    b"{\\rtf": "a rich text document",
    b"version https://git-lfs": "a Git LFS pointer",
}


def read_notebook(data: bytes) -> tuple[list[list[Cell]], list[Note]]:
    """The notebook's cells, and what had to be mended. A merge conflict gives two versions."""
    text, notes = decode(data)
    start = text.lstrip()[:40].encode()
    if not start.strip(b"\0"):
        raise Unreadable("is empty")
    for mark, kind in _OTHER_KINDS.items():
        if (data.startswith(mark) or start.startswith(mark)) and not start.startswith(b"<<<<"):
            raise Unreadable(f"is {kind}, not a notebook")

    versions, reason = [], None
    sides = _sides(text)
    for side in sides:
        try:
            cells = _cells(_load(side))
        except Unreadable as error:
            reason = error
            continue
        inner = [_sides(cell.source) for cell in cells]  # nbdime marks conflicts inside cells
        for i in (0, -1):
            version = [replace(c, source=s[i]) for c, s in zip(cells, inner, strict=True)]
            if version not in versions:
                versions.append(version)
    if reason and not versions:
        raise reason
    if len(sides) > 1 or len(versions) > 1:
        notes.append(Note("Git's merge markers were removed."))
    return versions, notes


def read_script(data: bytes) -> list[Cell]:
    """A notebook that was exported as a Python file."""
    return _cells({"cells": [{"cell_type": "code", "source": decode(data)[0]}]})


def decode(data: bytes) -> tuple[str, list[Note]]:
    """The text of a file, with a note if it was not plain UTF-8."""
    encoding: str = json.detect_encoding(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError:
        text, encoding = data.decode("cp1252", errors="replace"), "Windows-1252"
    if encoding == "utf-8":
        return text, []
    name = "UTF-8 with a byte order mark" if encoding == "utf-8-sig" else encoding.upper()
    return text, [Note(f"The file was read as {name}.")]


def _sides(text: str) -> list[str]:
    """Our side and their side of git's conflict markers, or just `text` if it has none."""
    if "<<<<<<<" not in text:
        return [text]
    ours, theirs, inside = [], [], ">"
    for line in text.splitlines(keepends=True):
        marker = re.match(r"([<|=>])\1{6}(?:\s|$)", line)
        if marker and (marker[1] == "<" or inside != ">"):
            inside = marker[1]
            continue
        if inside in "><":
            ours.append(line)
        if inside in ">=":
            theirs.append(line)
    return list(dict.fromkeys(["".join(ours), "".join(theirs)]))


def _load(text: str) -> Any:
    too_deep = Unreadable(f"is nested more than {MAX_DEPTH} levels deep")
    try:
        document = json.loads(text, strict=False)
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        if not text.lstrip().startswith("{"):
            raise Unreadable("is not a notebook") from None
        if not text.rstrip().endswith("}") or error.pos >= len(text.rstrip()):
            raise Unreadable("is cut off, as if its upload had stopped part way") from None
        raise Unreadable(f"is damaged at line {error.lineno} ({error.msg})") from None
    except ValueError:
        raise Unreadable("holds a number too long to read") from None
    level = [document]
    for _ in range(MAX_DEPTH):
        inner = (node.values() if isinstance(node, dict) else node for node in level)
        level = [
            n
            for nodes in inner
            if not isinstance(nodes, int | float | str | None)
            for n in nodes
            if isinstance(n, dict | list)
        ]
    if level:
        raise too_deep
    return document


def _cells(document: Any) -> list[Cell]:
    raw = _get(document, "cells")
    if isinstance(sheets := _get(document, "worksheets"), list) and sheets:  # format 3
        raw = _get(sheets[0], "cells")
    if not isinstance(raw, list):
        raise Unreadable("is not a notebook: it has no cells")
    if len(raw) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    cells, room = [], MAX_PICTURES
    for cell in raw:
        source = _joined(_get(cell, "source") or _get(cell, "input"))
        source = re.sub(r"\r\n?", "\n", source).replace("\0", "").replace("\ufeff", "")
        meta = _get(cell, "metadata")
        names = _get(_get(meta, "nbgrader"), "grade_id"), _get(cell, "id"), _get(meta, "id")
        pictures = {}
        attachments = _get(cell, "attachments")
        for name, bundle in attachments.items() if isinstance(attachments, dict) else ():
            for kind in ("image/png", "image/jpeg"):
                picture = _joined(_get(bundle, kind))
                if len(picture) < room and re.fullmatch(r"[A-Za-z0-9+/=\s]+", picture):
                    pictures[_joined(name)], room = {kind: picture}, room - len(picture)
        kind = "code" if _get(cell, "cell_type") in ("code", None) else "markdown"
        cells.append(Cell(kind, source, tuple(_joined(n)[:200] for n in names), pictures))
    if sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise Unreadable(f"has more than {MAX_TEXT:,} characters of code and text")
    return cells


def _get(node: Any, key: str) -> Any:
    return node.get(key) if isinstance(node, dict) else None


def _joined(value: Any) -> str:
    parts = value if isinstance(value, list) else [value]
    return "".join(p for p in parts if isinstance(p, str)).encode(errors="replace").decode()
