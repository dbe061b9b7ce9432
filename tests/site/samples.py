"""Notebooks as other people write them."""

import json

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGNgAAAAAgABSK+kcQAAAABJRU5ErkJggg=="

AWKWARD = [
    "---\ntitle: front matter\n---",
    "#### Deep first\n\n# Then shallow\n\n###### Then deep $x^2$, `code` and *stars*\n\n#\n\n---",
    "# Then shallow\n\n---\n\n---\n\n> ---\n> # Quoted heading",
    "[nowhere](missing.md), [anchor](#Gone), [next](other.ipynb), [empty](), [^note], {ref}`x`",
    "![lost](lost.png) <img src='../up.png'> ![](attachment:none.png) [web](https://example.org)",
    "<div class='alert alert-info'><b>Never closed, with $a_1$ inside",
    "</div></div></section><style>body { display: none }</style><script>oops()</script>",
    "```{include} ../course.toml\n```\n\n```{nonsense}\n:x: 1\n```\n\n```klingon\nnever closed",
    "% not a comment\n\n+++\n\n(label)=\n(label)=\n\n$$a$$ (eq)\n\n$$b$$ (eq)\n\n{{ x }}",
    "It costs \\$5. Then $ a < b $, and\n$$\\sum_i x_i$$\nand\n"
    "\\begin{align}a &= b\\\\c &= d\\end{align}",
    ":::{tip}\nA *box*.\n:::\n\n| a | b |\n|---|---|\n| 1 | 2 |",
    "<!-- never closed",
    "`````\n````\n`````\n\n## $$\n\n## <b></b>\n\n## {#id} [x] <tag> 1. ``a`b`` $`$ ##",
]


def cell(kind, source, **more):
    return {"cell_type": kind, "metadata": {}, "source": source, **more}


def notebook(*cells):
    """Plain text stands for a Markdown cell."""
    cells = [cell("markdown", each) if isinstance(each, str) else each for each in cells]
    metadata = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    whole = {"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 2}
    return json.dumps(whole).encode()


def awkward_files():
    code = ["!pip install $x ?\n%%time\n'''never closed", ":force:\n````\n---", "", "  x = 1"]
    first = notebook(*AWKWARD, *(cell("code", text) for text in code), cell("raw", "\\newpage <b>"))
    return {"part 1.ipynb": first, "other.ipynb": notebook("The last word."), "z.ipynb": notebook()}
