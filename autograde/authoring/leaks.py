"""Search what students can see for anything that only the key and the master should know."""

import html
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import lib
from autograde.assignment.master import Master

_SHORTEST = 28  # a shorter line, such as "return w, b", gives nothing away
_REGION = re.compile(r"BEGIN (SOLUTION|MARK SCHEME).*\n([\s\S]*?)^.*END \1", flags=re.M)


def secrets(master: Master) -> dict[str, str]:
    """Each secret in the form that `find` looks for, with a description.

    Left out are lines that `lib` or the chapters' own cells show for a rebuild exercise, and
    lines that the student version has anyway outside its answer cells.
    """
    key, found = master.key, {}
    taught = [*Path(lib.__path__[0]).glob("*.py"), *(key.course.root / "chapters").glob("*.ipynb")]
    public = _squeeze("".join(path.read_text(encoding="utf-8") for path in taught))
    for slot in master.slots:
        texts = [match[2] for match in _REGION.finditer(slot.source)]
        texts += [
            key.exercises[name]._reference for name in slot.exercises if slot.kind == "answer"
        ]
        rebuild = slot.kind == "answer" and not any(
            key.exercises[n].transfer for n in slot.exercises
        )
        for line in "\n".join(texts).split("\n"):
            squeezed = _squeeze(line)
            is_plumbing = re.match(r"\s*(def|for|while|import|from|raise|if) ", line)
            if (
                len(squeezed) >= _SHORTEST
                and not is_plumbing
                and not (rebuild and squeezed in public)
            ):
                found[squeezed] = f"the line {line.strip()!r} of {slot.id}"
    for name in master.tests:
        shown = set(_arrays(key.visible(name)))
        cases = [case["arguments"] for case in key.hidden(name)["cases"]]
        for data in set(_arrays(cases)) - shown:
            if len(set(data)) > 24:  # few distinct characters mean small integers, which recur
                found[_squeeze(data)] = f"a hidden input of {name}"
    if len(seed := str(key.course.settings.seed)) >= 12:
        found[_squeeze(seed)] = "the hidden seed"
    return found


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
