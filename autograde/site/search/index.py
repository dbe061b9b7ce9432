"""Write the folder that the search page loads from.

    terms.js        each term's sentence, and other spellings
    passages/*.js   what a hit shows, and where it leads
    pagefind/       Pagefind's index of every word, and its program

The first two are scripts, since a page that is opened from the disk may fetch nothing else.
"""

import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader
from sphinx.errors import ExtensionError

from autograde.site.search.passages import Passage
from autograde.site.search.sentences import words
from autograde.site.search.spellings import spellings
from autograde.site.search.terms import Term, abbreviations, find_terms

TEMPLATES = Path(__file__).with_name("templates")
_UNUSED = ("*-ui.*", "pagefind-highlight.js", "wasm.unknown.pagefind")


def write_index(passages: list[Passage], folder: Path) -> None:
    (folder / "passages").mkdir(parents=True)
    names = {passage: _write_passage(passage, folder) for passage in passages}
    _write_terms(names, folder)
    if passages:
        _run_pagefind(names, folder / "pagefind")


def _write_passage(passage: Passage, folder: Path) -> str:
    """It is named by its content, so that no browser's cache can pair it with another index."""
    shown = {
        "page": f"{quote(passage.page)}.html",
        "anchor": passage.anchor,
        "title": passage.title,
        "heading": passage.heading,
        "sentences": [
            {"html": sentence.html, "isAside": sentence.is_aside} for sentence in passage.sentences
        ],
    }
    name = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:10]
    _write_script(folder, f"passages/{name}", shown)
    return name


def _write_terms(names: dict[Passage, str], folder: Path) -> None:
    def row(term: Term) -> tuple[str, str, str, int]:
        return term.name, term.passage.kind, names[term.passage], term.sentence

    terms = find_terms(list(names))
    text = " ".join([p.heading for p in names] + [s.prose for p in names for s in p.sentences])
    known = set(words(text))
    short = abbreviations(terms)
    listed = {
        # Initials that spell a word of the book count only when they are typed in capitals.
        "terms": [row(t) for t in terms] + [row(t) for t in short if t.name.lower() not in known],
        "capitals": [row(term) for term in short if term.name.lower() in known],
        "spellings": spellings(text),
    }
    _write_script(folder, "terms", listed)


def _write_script(folder: Path, name: str, value: object) -> None:
    script = f"searchData[{json.dumps(name)}]={json.dumps(value, separators=(',', ':'))}"
    (folder / f"{name}.js").write_text(script, encoding="ascii")


def _run_pagefind(names: dict[Passage, str], folder: Path) -> None:
    """Pagefind ranks pages, so each passage is given to it as a page."""
    templates = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)
    templates.filters["words"] = lambda text: " ".join(words(text))
    record = templates.get_template("record.html")
    with tempfile.TemporaryDirectory() as records:
        for passage, name in names.items():
            Path(records, f"{name}.html").write_text(record.render(passage=passage), "utf-8")
        command = [sys.executable, "-m", "pagefind", "--site", records]
        command += ["--output-path", str(folder.resolve())]
        done = subprocess.run(command, cwd=records, capture_output=True, check=False)
    if done.returncode:
        raise ExtensionError(f"Pagefind could not index the site: {done.stderr.decode()}")
    for pattern in _UNUSED:
        for path in folder.glob(pattern):
            path.unlink()
