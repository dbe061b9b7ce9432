"""Turn the bytes of a submitted file into cells, or say why that cannot be done."""

import json
import re
from dataclasses import replace
from typing import Any

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from autograde.errors import Unreadable
from autograde.intake import pictures
from autograde.intake.work import Cell, Note
from autograde.text import Text, decode, without_surrogates

MAX_DEPTH = 100
MAX_CELLS = 2000
MAX_TEXT = 1_000_000  # characters

_LONGEST_ID = 200
_ENCODING_NAMES = {"utf-8-sig": "UTF-8 with a byte order mark", "cp1252": "WINDOWS-1252"}
_CONFLICT_MARKER = re.compile(r"([<|=>])\1{6}(?:\s|$)")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\s]+")
_STRAY_TEXT = Note("Stray text after the end of the notebook was ignored.", attention=True)
_OTHER_KINDS = {
    rb"%PDF": "a PDF",
    rb"<(?!<<<)": "a web page",
    rb"PK": "an archive or an office document",
    rb"\x89PNG|\xff\xd8": "a picture",
    rb"\{\\rtf": "a rich text document",
    rb"version https://git-lfs": "a Git LFS pointer",
}


def read_notebook(data: bytes) -> tuple[list[list[Cell]], list[Note]]:
    """The notebook's cells, and what had to be mended. A merge conflict gives two versions."""
    text = _notebook_text(data)
    notes = []
    if text.encoding != "utf-8":
        name = _ENCODING_NAMES.get(text.encoding, text.encoding.upper())
        notes.append(Note(f"The file was read as {name}."))

    versions: list[list[Cell]] = []
    reasons = []
    sides = _sides(text.content)
    for side in sides:
        try:
            document, rest = _load(side)
            cells = _cells(document)
        except Unreadable as reason:
            reasons.append(reason)
            continue
        if rest and _STRAY_TEXT not in notes:
            notes.append(_STRAY_TEXT)
        for version in _sides_within_cells(cells):
            if version not in versions:
                versions.append(version)
    if not versions:
        raise reasons[-1]
    if len(sides) > 1 or len(versions) > 1:
        notes.append(Note("Git's merge markers were removed."))
    return versions, notes


def read_script(data: bytes) -> list[Cell]:
    """A notebook that was exported as a Python file."""
    text = decode(data)
    if text is None:
        raise Unreadable("is not text")
    return _cells({"cells": [{"cell_type": "code", "source": text.content}]})


def _notebook_text(data: bytes) -> Text:
    """The text of a file, unless its start shows that it is something else."""
    text = decode(data)
    start = text.content.lstrip()[:40].encode() if text else data
    if not start.strip(b"\0"):
        raise Unreadable("is empty")
    for mark, kind in _OTHER_KINDS.items():
        if re.match(mark, data) or re.match(mark, start):
            raise Unreadable(f"is {kind}, not a notebook")
    if text is None:
        raise Unreadable("is not a notebook")
    return text


def _sides(text: str) -> list[str]:
    """Our side and their side of git's conflict markers, or just `text` if it has none."""
    if "<<<<<<<" not in text:
        return [text]
    parts = {"<": "ours", "|": "ancestor", "=": "theirs", ">": "both"}  # below each marker
    ours, theirs, part = [], [], "both"
    for line in text.splitlines(keepends=True):
        marker = _CONFLICT_MARKER.match(line)
        if marker and (marker[1] == "<" or part != "both"):
            part = parts[marker[1]]
            continue
        if part in ("both", "ours"):
            ours.append(line)
        if part in ("both", "theirs"):
            theirs.append(line)
    return list(dict.fromkeys(["".join(ours), "".join(theirs)]))


def _sides_within_cells(cells: list[Cell]) -> tuple[list[Cell], list[Cell]]:
    """nbdime marks conflicts inside cells, and leaves the notebook valid."""
    ours = [replace(cell, source=_sides(cell.source)[0]) for cell in cells]
    theirs = [replace(cell, source=_sides(cell.source)[-1]) for cell in cells]
    return ours, theirs


def _load(text: str) -> tuple[Any, str]:
    """The JSON at the start of `text`, and whatever follows it."""
    too_deep = Unreadable(f"is nested more than {MAX_DEPTH} levels deep")
    try:
        document, end = json.JSONDecoder(strict=False).raw_decode(
            text, len(text) - len(text.lstrip())
        )
    except RecursionError:
        raise too_deep from None
    except json.JSONDecodeError as error:
        raise Unreadable(_damage(text, error)) from None
    except ValueError:
        raise Unreadable("holds a number too long to read") from None
    if _depth(document) > MAX_DEPTH:
        raise too_deep
    return document, text[end:].strip()


def _damage(text: str, error: json.JSONDecodeError) -> str:
    if not text.lstrip().startswith("{"):
        return "is not a notebook"
    if not text.rstrip().endswith("}") or error.pos >= len(text.rstrip()):
        return "is cut off, as if its upload had stopped part way"
    return f"is damaged at line {error.lineno} ({error.msg})"


def _depth(document: Any) -> int:
    depth, level = 0, [document]
    while containers := [node for node in level if isinstance(node, dict | list)]:
        depth, level = depth + 1, []
        for node in containers:
            level.extend(node.values() if isinstance(node, dict) else node)
    return depth


def _cells(document: Any) -> list[Cell]:
    nodes = _get(document, "cells")
    if isinstance(sheets := _get(document, "worksheets"), list) and sheets:  # format 3
        nodes = _get(sheets[0], "cells")
    if not isinstance(nodes, list):
        raise Unreadable("is not a notebook: it has no cells")
    if len(nodes) > MAX_CELLS:
        raise Unreadable(f"has more than {MAX_CELLS:,} cells")
    cells = pictures.within_limit([pictures.with_pasted(_cell(node)) for node in nodes])
    if sum(len(cell.source) for cell in cells) > MAX_TEXT:
        raise Unreadable(f"has more than {MAX_TEXT:,} characters of code and text")
    return cells


def _cell(node: Any) -> Cell:
    kind = "code" if _get(node, "cell_type") in ("code", None) else "markdown"
    source = _string(_get(node, "source") or _get(node, "input"))
    source = re.sub(r"\r\n?", "\n", source).replace("\0", "").replace("\ufeff", "")
    ids = (
        _get(node, "metadata", "nbgrader", "grade_id"),
        _get(node, "id"),
        _get(node, "metadata", "id"),  # Colab's
    )
    names = tuple(_string(name)[:_LONGEST_ID] for name in ids)
    attachments = _attachments(_get(node, "attachments"))
    return Cell(kind, source, names, attachments, is_untouched=_has_its_checksum(node, source))


def _has_its_checksum(node: Any, source: str) -> bool:
    meta = _get(node, "metadata", "nbgrader")
    try:
        metadata = NotebookNode(nbgrader=NotebookNode(meta))
        cell = NotebookNode(cell_type=node["cell_type"], source=source, metadata=metadata)
        return compute_checksum(cell) == meta["checksum"]
    except (LookupError, TypeError, ValueError, AttributeError, OverflowError):
        return False


def _attachments(bundles: Any) -> dict[str, dict[str, str]]:
    if not isinstance(bundles, dict):
        return {}
    attached = {}
    for name, bundle in bundles.items():
        for media_type in ("image/png", "image/jpeg"):
            content = _string(_get(bundle, media_type))
            if _BASE64.fullmatch(content):
                attached[_string(name)] = {media_type: content}
    return attached


def _get(node: Any, *keys: str) -> Any:
    """The value under these keys, or None wherever the structure is not as it should be."""
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _string(value: Any) -> str:
    """A notebook holds text as one string or as a list of lines."""
    parts = value if isinstance(value, list) else [value]
    return without_surrogates("".join(part for part in parts if isinstance(part, str)))
