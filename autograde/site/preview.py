"""The student version of an assignment as one page, whatever its notebooks hold."""

import base64
import contextlib
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from bs4 import Tag
from bs4.element import PageElement

from autograde.assignment.pack import PACK
from autograde.site.cell_html import cell_html
from autograde.site.live.sheet import Cell, Sheet
from autograde.site.pages import directive, escaped, page_of
from autograde.text import without_surrogates

_NOTICE = """\
To work in JupyterLab, {{download}}`download the student pack <{pack}.zip>`,
[set it up](../chapters/assignments.md) and open the folder **{name}**."""
_FROM = """\
This exercise is from {{doc}}`/{page}`, where your answer will be waiting. It is saved in this
browser only. For JupyterLab there is the {{download}}`student pack </assignments/{pack}.zip>`."""
# Sphinx loads MathJax only for a page on which it has seen a formula itself.
_HIDDEN_FORMULA = directive("{math}\n:class: sd-d-none", "{}")
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(frozen=True)
class Heading:
    level: int
    text: str


Block = Heading | str  # both in MyST


def preview(name: str, contents: Mapping[str, bytes]) -> str:
    """A MyST page of the notebooks among `contents`, which are a student's files by path."""
    sheets, title = _sheets(name, contents), escaped(name)
    blocks: list[Block] = []
    for sheet in sheets:
        own = [block for cell in sheet.cells for block in _blocks(sheet, cell, contents)]
        if len(sheets) > 1:
            blocks.append(Heading(0, escaped(sheet.file)))  # above any heading of its own
        elif own and isinstance(own[0], Heading) and own[0].level == 1:
            title, own = own[0].text, own[1:]
        blocks += [_raw(sheet.data() + sheet.bar()), *own, _raw(sheet.end())]
    notice = _NOTICE.format(pack=PACK, name=escaped(name.strip()))
    parts = [f"# {title}", notice, _HIDDEN_FORMULA, *_with_levels_in_order(blocks)]
    return without_surrogates("\n\n".join(parts)) + "\n"


def one_exercise(name: str, contents: Mapping[str, bytes], exercise: str) -> str:
    """MyST for a keyed exercise with the text just above it. Empty if there is none such."""
    for sheet in _sheets(name, contents):
        for prompt, answer, test in zip(*(sheet.cells[i:] for i in range(3)), strict=False):
            if test.checked == exercise and sheet.is_part_of_answer(test):
                blocks = [*_blocks(sheet, prompt, contents), *_blocks(sheet, answer, contents)]
                parts = [_HIDDEN_FORMULA, _raw(sheet.data())]
                parts += [block for block in blocks if not isinstance(block, Heading)]
                return "\n\n".join([*parts, _FROM.format(page=sheet.page, pack=PACK)])
    return ""


def _sheets(name: str, contents: Mapping[str, bytes]) -> list[Sheet]:
    """nbgrader takes a notebook in a folder for data."""
    paths = [path for path in sorted(contents) if path.endswith(".ipynb") and "/" not in path]
    return [Sheet(page_of(name), path, contents[path]) for path in paths]


def _blocks(sheet: Sheet, cell: Cell, contents: Mapping[str, bytes]) -> Iterator[Block]:
    saved = sheet.notebook["cells"][cell.index]
    is_in_controls = cell.role in ("answer", "written") or sheet.is_part_of_answer(cell)
    if cell.source.strip() and not is_in_controls:
        if saved["cell_type"] == "markdown":
            yield from _prose(cell.source, {**contents, **_attachments(saved)})
        else:
            language = "python" if saved["cell_type"] == "code" else "text"
            yield directive(f"{{code-block}} {language}\n:force:", cell.source.strip("\n"))
    if controls := sheet.controls(cell):
        yield _raw(controls)


def _raw(html: str) -> str:
    return directive("{raw} html", html)


def _attachments(cell: dict[str, Any]) -> dict[str, bytes]:
    found = {}
    for name, versions in (cell.get("attachments") or {}).items():
        for data in map("".join, versions.values()):
            with contextlib.suppress(ValueError):  # a damaged picture is shown as a missing one
                picture = data.encode() if data.lstrip().startswith("<") else base64.b64decode(data)
                found[posixpath.normpath(f"attachment:{name}")] = picture
    return found


def _prose(text: str, pictures: Mapping[str, bytes]) -> Iterator[Block]:
    """Its headings are handed to Sphinx, for the page's own contents. The rest stays HTML."""
    soup = cell_html(without_surrogates(text), pictures)
    for heading in soup.select(", ".join(_HEADINGS)):
        if heading.parent is not soup or not heading.get_text().strip():
            heading.name, heading["class"] = "p", "sd-font-weight-bold sd-fs-5"
    for are_headings, elements in groupby(soup.contents, _is_heading):
        if are_headings:
            yield from (_heading(each) for each in elements if isinstance(each, Tag))
        elif html := "".join(map(_html, elements)).strip():
            yield _raw(f"<div>{html}</div>")


def _is_heading(element: PageElement) -> bool:
    return isinstance(element, Tag) and element.name in _HEADINGS


def _html(element: Any) -> str:
    return str(element if isinstance(element, Tag) else element.output_ready())


def _heading(tag: Tag) -> Heading:
    text = ""
    for piece in tag.find_all(string=True):
        if piece.find_parent("span", class_="math") and "`" not in piece:
            text += f"{{math}}`{' '.join(piece[2:-2].split()) or '{}'}`"
        else:
            text += escaped(piece)
    return Heading(int(tag.name[1]), text.strip())


def _with_levels_in_order(blocks: Sequence[Block]) -> Iterator[str]:
    """Under the title, each heading is one level below the last one that outranked it."""
    above: list[int] = []
    for block in blocks:
        if isinstance(block, Heading):
            above = [level for level in above if level < block.level] + [block.level]
            yield f"{'#' * min(len(above) + 1, 6)} {block.text}"
        else:
            yield block
