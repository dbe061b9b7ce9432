"""The Sphinx extension that gives the site its look, and describes each page to other sites."""

import textwrap
from typing import Any

from docutils import nodes
from markupsafe import Markup
from sphinx.application import Sphinx
from sphinx.config import Config

_STYLES = ("vendor/fonts", "look/palette", "look/frame", "look/text", "look/code", "look/front")
_AFTER_THE_THEME = 600  # Sphinx gives 500 to extensions, and 800 to a course's own course.css
_TAG = Markup('<meta {}="{}" content="{}">\n')


def add_look(app: Sphinx, config: Config) -> None:
    for style in _STYLES:
        app.add_css_file(f"{style}.css", priority=_AFTER_THE_THEME)
    app.add_js_file("look/frame.js", defer="defer")
    # It floats over the text and its controls. The contents are always at hand in the header.
    config.html_theme_options.setdefault("back_to_top_button", False)


def describe(app: Sphinx, page: str, template: str, context: dict[str, Any], tree: Any) -> None:
    """What a search engine, or a message with a link to the page, shows of it."""
    if tree is None:
        return
    tags = [
        ("property", "og:title", app.env.titles[page].astext()),
        ("property", "og:site_name", app.config.html_title),
    ]
    if summary := _summary(tree):
        tags.append(("property", "og:description", summary))
        if 'name="description"' not in context["metatags"]:
            tags.append(("name", "description", summary))
    context["metatags"] += "".join(_TAG.format(*tag) for tag in tags)


def _summary(tree: nodes.document) -> str:
    """The first paragraph that has no formula, which would show as TeX."""
    for paragraph in tree.findall(nodes.paragraph):
        if isinstance(paragraph.parent, nodes.section) and not paragraph.next_node(nodes.math):
            return textwrap.shorten(paragraph.astext(), 300, placeholder=" …")
    return ""


def setup(app: Sphinx) -> dict[str, bool]:
    app.setup_extension("autograde.site.code_lines")
    app.setup_extension("autograde.site.front.extension")
    app.connect("config-inited", add_look)
    app.connect("html-page-context", describe)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
