"""Search what students can see for anything that only the key and the master should know."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import lib
from autograde.assignment import markers
from autograde.assignment.key import Key
from autograde.assignment.load import Assignment
from autograde.assignment.master import Master
from autograde.assignment.slots import Slot

_SHORTEST = 28  # a shorter line, such as "return w, b", gives nothing away
_MARKER = re.compile(r"^[ \t#=]+(BEGIN|END)\W+(HIDDEN|SOLUTION|MARK).*", flags=re.I | re.M)


def secrets(assignment: Assignment) -> dict[str, str]:
    """Each secret in the form that `find` looks for, with a description.

    Left out are lines that `lib` or the chapters' own cells show for a rebuild exercise.
    """
    course, key, found = assignment.course, assignment.key, {}
    taught = [*Path(lib.__path__[0]).glob("*.py"), *(course.root / "chapters").glob("*.ipynb")]
    public = _squeeze("".join(path.read_text(encoding="utf-8") for path in taught))
    notebooks = assignment.master.notebooks
    for slot in (s for one in notebooks for s in one.slots if s.exercises or not one.is_ordinary):
        for line in _secret_lines(slot, key, public):
            found[_squeeze(line)] = f"the line {line.strip()!r} of {slot.id}"
    for name in assignment.master.tests:
        for data in _hidden_arrays(key, name):
            found[_squeeze(data)] = f"a hidden input of {name}"
    if len(seed := str(course.settings.seed)) >= 12:
        found[_squeeze(seed)] = "the hidden seed"
    return found


def suspicions(master: Master) -> Iterator[str]:
    """What an ordinary assignment may be giving away. nbgrader would release it all the same."""
    for cell in (cell for notebook in master.notebooks for cell in notebook.cells):
        if marker := _MARKER.search(cell.released):
            yield f"{cell.id} goes out with the line {marker[0]!r}. Is that a misspelt marker?"
    for path in master.side_files:
        if re.search("solution|answer|_key|hidden", path, flags=re.I):
            yield f"{path} lies beside the master, so every student gets it."


def _secret_lines(slot: Slot, key: Key, public: str) -> Iterator[str]:
    exercises = [key.exercises[name] for name in slot.exercises if slot.kind == "answer"]
    is_rebuild = slot.kind == "answer" and not any(exercise.transfer for exercise in exercises)
    texts = [*markers.secret_regions(slot.source), *(e.reference for e in exercises)]
    for line in "\n".join(texts).split("\n"):
        squeezed = _squeeze(line)
        is_plumbing = re.match(r"\s*(def|for|while|import|from|raise|if) ", line)
        is_taught = is_rebuild and squeezed in public
        if len(squeezed) >= _SHORTEST and not is_plumbing and not is_taught:
            yield line


def _hidden_arrays(key: Key, name: str) -> list[str]:
    shown = _arrays(key.visible(name).to_json())
    hidden = _arrays([[c.arguments, c.keywords, c.steps] for c in key.hidden_cases(name)])
    # Few distinct characters mean small integers, which recur.
    return [data for data in set(hidden) - set(shown) if len(set(data)) > 24]


def find(wanted: dict[str, str], documents: Iterable[tuple[str, bytes]]) -> Iterator[str]:
    """A sentence for each secret in each document: HTML, a notebook or plain text."""
    for name, data in documents:
        text = data.decode(errors="ignore")
        if name.endswith(".html"):
            text = html.unescape(re.sub(r"</?(span|code|em|strong|p|li)\b[^>]*>", "", text))
        text = _squeeze(text)
        yield from (f"{name} holds {what}" for secret, what in wanted.items() if secret in text)


def _squeeze(text: str) -> str:
    """Without the spacing, quoting and emphasis that differ between source, JSON and HTML."""
    return re.sub(r"""\\n|[\s\\"'`‘’“”]|(?<!\w)- |\*\*(?=[A-Z])""", "", text)


def _arrays(tree: object) -> list[str]:
    return re.findall(r'"array": "([^"]+)"', json.dumps(tree))
