"""A Markdown cell as HTML, read as Jupyter reads it.

MyST would stop the build at a dead link or a skipped heading level, and an unclosed tag or fence
would swallow the rest of the page. So each cell is rendered by itself, here.
"""

import base64
import mimetypes
import posixpath
import re
from collections.abc import Mapping
from dataclasses import replace
from html import escape
from typing import Any
from urllib.parse import unquote

from bs4 import BeautifulSoup, Tag
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from turbohtml.clean import OnDisallowed, Policy, sanitize

_RELAXED = Policy.relaxed()
_POLICY = replace(
    _RELAXED,
    tags=_RELAXED.tags | {"details", "summary", "kbd"},
    attributes={
        **_RELAXED.attributes,
        "*": frozenset({"class", "dir", "lang", "title"}),
        "ol": frozenset({"start"}),
    },
    url_schemes=_RELAXED.url_schemes | {"attachment", "data"},
    on_disallowed_tag=OnDisallowed.STRIP,
    remove_with_content=frozenset({"script", "style"}),
)
_BOXES = {
    *("admonition", "attention", "caution", "danger", "dropdown", "error"),
    *("hint", "important", "note", "seealso", "tip", "warning"),
}
_MATHS = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$([^$<>]+)\$", re.S)


def cell_html(text: str, pictures: Mapping[str, bytes]) -> BeautifulSoup:
    """`pictures` has the files that the cell can show, by the address that it would use."""
    soup = BeautifulSoup(sanitize(_markdown.render(text), _POLICY), "html.parser")
    for link in soup.select("a"):
        if not str(link.get("href")).lower().startswith(("http:", "https:", "mailto:")):
            link.unwrap()  # it leads to a file in the student's folder, or nowhere
    for image in soup.select("img"):
        _embed(image, pictures)
    for code in soup.select("code:not(pre code)"):
        code["class"] = "docutils literal notranslate"  # as in the chapters
    for table in soup.select("table"):
        table["class"] = "table"
        table.wrap(soup.new_tag("div", attrs={"class": "pst-scrollable-table-container"}))
    for formula in soup.select("span.math"):
        _keep_punctuation(soup, formula)
    return soup


def _embed(image: Tag, pictures: Mapping[str, bytes]) -> None:
    address = str(image.get("src", ""))
    image["alt"] = image.get("alt") or ""
    if address.startswith(("http:", "https:", "data:")):
        return
    path = posixpath.normpath(unquote(address))
    if path in pictures:
        kind = mimetypes.guess_type(path.removeprefix("attachment:"))[0] or "image/png"
        image["src"] = f"data:{kind};base64,{base64.b64encode(pictures[path]).decode()}"
    else:
        image.replace_with(f"[{image['alt'] or 'picture'}]")


def _keep_punctuation(soup: BeautifulSoup, formula: Tag) -> None:
    """Keep a comma or full stop on the same line as the formula before it."""
    after = formula.next_sibling
    if isinstance(after, str) and (mark := re.match(r"[.,;:?)]+", after)):
        after.replace_with(after[mark.end() :])
        formula.wrap(soup.new_tag("span", attrs={"class": "together"})).append(mark[0])


def _delimited(formula: str, options: dict[str, Any]) -> str:
    return rf"\[{escape(formula)}\]" if options["display_mode"] else rf"\({escape(formula)}\)"


def _render_the_rest(state: StateCore) -> None:
    """What plain Markdown passes over: maths inside a block of HTML, and MyST's boxes."""
    for token in state.tokens:
        name, _, title = token.info.strip().partition(" ")
        if token.type == "html_block":
            token.content = _MATHS.sub(_formula, token.content)
        elif name == "{math}":
            token.type = "math_block"
        elif name.startswith("{") and name.strip("{}") in _BOXES:
            token.type, token.content = "html_block", _box(name.strip("{}"), title, token.content)


def _formula(match: re.Match[str]) -> str:
    if match[1]:
        return rf'<div class="math">\[{match[1]}\]</div>'
    return rf'<span class="math">\({match[2]}\)</span>'


def _box(kind: str, title: str, content: str) -> str:
    options = re.match(r"(:\w+:.*\n)*", content)
    body = _markdown.render(content[options.end() :] if options else content)
    title = _markdown.renderInline(title or kind.title())
    if kind == "dropdown" or (options and "dropdown" in options[0]):
        return f"<details><summary>{title}</summary>{body}</details>"
    return f'<div class="admonition {kind}"><p class="admonition-title">{title}</p>{body}</div>'


_markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_markdown.use(amsmath_plugin).use(colon_fence_plugin).use(deflist_plugin)
_markdown.use(
    dollarmath_plugin,
    allow_labels=False,
    allow_blank_lines=False,
    double_inline=True,
    renderer=_delimited,
)
_markdown.core.ruler.push("the_rest", _render_the_rest)
