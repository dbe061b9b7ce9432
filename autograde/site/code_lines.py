"""The Sphinx extension that marks each line of code, so that a long one can wrap legibly."""

import re
from collections.abc import Iterable, Iterator

from pygments.formatters import HtmlFormatter
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder

Pieces = Iterable[tuple[int, str]]  # Pygments' own: 1 and a line, or 0 and other markup


class LineFormatter(HtmlFormatter):
    def wrap(self, source: Pieces) -> Pieces:
        return super().wrap(_marked(source))


def _marked(source: Pieces) -> Iterator[tuple[int, str]]:
    """The text stays as it is, so that a copy of it does too."""
    for is_line, html in source:
        text = re.sub("<[^>]*>", "", html)
        indent = len(text) - len(text.lstrip(" "))
        # Two of these in a cell's output make a table, whose lines must not wrap.
        kind = "code-line has-columns" if re.search(r"\S(  |\t)\s*\S", text) else "code-line"
        style = f' style="--indent:{indent}"' if indent else ""
        yield is_line, f'<span class="{kind}"{style}>{html}</span>' if is_line else html


def use_formatter(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.highlighter.formatter = LineFormatter


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("builder-inited", use_formatter)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
