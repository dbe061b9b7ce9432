"""A digest of a file that changes only when somebody edits it.

Course folders store these digests. After a change to the rules here, their untouched files would
pass for edited, unless history.json is regenerated.
"""

import hashlib
import json
from typing import Any

# What editors and kernels write into metadata by themselves.
_AUTOMATIC = {
    *("kernelspec", "language_info", "interpreter", "widgets", "celltoolbar", "toc"),
    *("collapsed", "scrolled", "jupyter", "trusted", "execution", "ExecuteTime"),
    *("colab", "pycharm", "vscode"),
}
_DEFAULTS = {"editable": True, "deletable": True, "tags": [], "slideshow": {"slide_type": ""}}


def digest(path: str, data: bytes) -> str:
    """It ignores line endings, and all that opening, running and saving does to a notebook."""
    try:
        text = data.decode("utf-8-sig").replace("\r\n", "\n")
        data = (_written_by_hand(text) if path.endswith(".ipynb") else text).encode()
    except (ValueError, LookupError, TypeError, AttributeError):
        pass  # a picture, or a damaged notebook: every byte counts
    return hashlib.sha256(data).hexdigest()[:24]


def _written_by_hand(text: str) -> str:
    notebook = json.loads(text, parse_int=float)  # a browser saves 2.0 as 2
    cells = []
    for cell in notebook["cells"]:
        source, metadata = "".join(cell["source"]).replace("\r\n", "\n"), _chosen(cell["metadata"])
        if source.strip() or metadata:  # running the last cell adds an empty one
            cells.append([cell["cell_type"], source, metadata, cell.get("attachments") or {}])
    return json.dumps([cells, _chosen(notebook["metadata"])], sort_keys=True)


def _chosen(metadata: dict[str, Any]) -> dict[str, Any]:
    return {
        name: value
        for name, value in metadata.items()
        if name not in _AUTOMATIC and value != _DEFAULTS.get(name)
    }
