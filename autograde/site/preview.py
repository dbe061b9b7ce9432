"""The student version of an assignment as one page, whatever its notebooks hold."""

import base64
import contextlib
import json
import posixpath
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from bs4 import Tag
from bs4.element import PageElement

from autograde.assignment.pack import PACK
from autograde.site.cell_html import cell_html
from autograde.site.pages import directive, escaped
from autograde.text import without_surrogates

_NOTICE = """\
This is a preview. To do the assignment, {{download}}`download the student pack <{pack}.zip>`,
[set it up](../chapters/assignments.md) and open the folder **{name}**."""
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
    notebooks = {path: _blocks(path, contents) for path in sorted(contents) if _is_notebook(path)}
    blocks: list[Block] = []
    for path, own in notebooks.items():
        if len(notebooks) > 1:
            blocks.append(Heading(0, escaped(path)))  # above any heading of its own
        blocks += own
    title = escaped(name)
    if blocks and isinstance(blocks[0], Heading) and blocks[0].level == 1:
        title, blocks = blocks[0].text, blocks[1:]
    notice = directive("{note}", _NOTICE.format(pack=PACK, name=escaped(name.strip())))
    parts = [f"# {title}", notice, _HIDDEN_FORMULA, *_with_levels_in_order(blocks)]
    return without_surrogates("\n\n".join(parts)) + "\n"


def _is_notebook(path: str) -> bool:
    return path.endswith(".ipynb") and "/" not in path  # nbgrader takes any other for data


def _blocks(path: str, contents: Mapping[str, bytes]) -> list[Block]:
    blocks: list[Block] = []
    for cell in json.loads(contents[path])["cells"]:
        text = "".join(cell["source"])
        if not text.strip():
            continue
        if cell["cell_type"] != "markdown":
            language = "python" if cell["cell_type"] == "code" else "text"
            blocks.append(directive(f"{{code-block}} {language}\n:force:", text.strip("\n")))
        elif text.strip() == "YOUR ANSWER HERE":
            blocks.append("*Your answer goes here.*")
        else:
            blocks += _prose(text, {**contents, **_attachments(cell)})
    return blocks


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
            yield directive("{raw} html", f"<div>{html}</div>")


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
