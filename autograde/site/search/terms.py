"""Where each term is explained, under every name that a reader might type for it.

A chapter sets a term in bold where it explains it. The glossary adds other names, and its link
says which section is meant.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from autograde.site.search.passages import GLOSSARY, Kind, Passage
from autograde.site.search.sentences import words

_LONGEST = 5  # words; a longer bold phrase is a statement
_SMALL_WORDS = {"a", "an", "and", "of", "the", "or"}
_OTHER_NAMES = re.compile(r"(?:[Aa]lso called|Short for) ([^.:]+)")


@dataclass(frozen=True)
class Term:
    name: str
    passage: Passage
    sentence: int


def find_terms(passages: list[Passage]) -> list[Term]:
    """Where a name has several places, the best comes first."""
    terms: list[Term] = []
    for entry in passages:
        if entry.page == GLOSSARY and entry.is_entry:
            terms += _from_glossary(entry, passages)
    for passage in passages:
        if passage.kind is Kind.CHAPTER:
            terms += _stressed(passage, "strong", shortest=1)
        elif passage.kind is Kind.LIBRARY and passage.is_entry:
            names = (passage.heading, passage.heading.rpartition(".")[2])
            terms += [Term(name, passage, 0) for name in names]
    for passage in passages:
        if passage.kind is Kind.CHAPTER:
            terms += _stressed(passage, "em", shortest=2)  # one word in italics is mere emphasis
    return list(dict.fromkeys(terms))


def abbreviations(terms: list[Term]) -> list[Term]:
    """The initials of each term of three words or more, with its small words and without."""
    found = []
    for term in terms:
        every = words(term.name)
        for chosen in (every, [word for word in every if word not in _SMALL_WORDS]):
            if len(chosen) >= 3 and term.passage.kind is not Kind.LIBRARY:
                initials = "".join(word[0] for word in chosen).upper()
                found.append(Term(initials, term.passage, term.sentence))
    return list(dict.fromkeys(found))


def _stressed(passage: Passage, style: str, shortest: int) -> Iterator[Term]:
    for number, sentence in enumerate(passage.sentences):
        for phrase in sentence.phrases(style):
            if shortest <= len(words(phrase)) <= _LONGEST and not phrase.endswith((".", ":", "?")):
                yield Term(phrase, passage, number)


def _from_glossary(entry: Passage, passages: list[Passage]) -> Iterator[Term]:
    definition = " ".join(sentence.prose for sentence in entry.sentences)
    names = _names(entry.heading, definition)
    for name in names:
        for page, anchor in entry.links:
            if places := _places(name, page, anchor, passages):
                linked = places[0].passage
                yield max(places, key=lambda place: _fit(place, linked, names, definition))
        yield Term(name, entry, 0)


def _names(heading: str, definition: str) -> list[str]:
    """The heading "Kullback-Leibler (KL) divergence" gives two names, "Bias (of a model)" one."""
    names = re.sub(r" \(.*?\)", "", heading).split(", ")
    if short := re.search(r"\((\S+)\)(.*)", heading):
        names.append(short[1] + short[2])
    for others in _OTHER_NAMES.findall(definition):
        for other in re.split(r",? (?:or|and) |, |[()]", others):
            names.append(re.sub(r"^(the|an?) ", "", other.strip()))
    return [name for name in names if words(name)]


def _places(name: str, page: str, anchor: str, passages: list[Passage]) -> list[Term]:
    """The sentences of the linked section, and then those on its page that have words in bold."""
    on_page = [passage for passage in passages if passage.page == page]
    on_page.sort(key=lambda passage: passage.anchor != anchor)
    return [
        Term(name, passage, number)
        for passage in on_page
        for number, sentence in enumerate(passage.sentences)
        if passage is on_page[0] or sentence.phrases("strong")
    ]


def _fit(place: Term, linked: Passage, names: list[str], definition: str) -> tuple[bool | int, ...]:
    """How likely it is that this sentence explains the term. Each test outranks those after it."""
    sentence = place.passage.sentences[place.sentence]
    is_linked = place.passage is linked
    bold = sentence.phrases("strong")
    stressed = " ".join([*bold, *sentence.phrases("em")])
    is_in_bold = any(_key(phrase) == _key(name) for phrase in bold for name in names)
    is_named = any(_key(name) in _key(sentence.prose) for name in names)
    return (
        is_linked and _key(place.name) in map(_key, [*bold, *sentence.phrases("em")]),
        is_linked and is_in_bold,
        is_linked and any(_key(name) in _key(stressed) for name in names),
        is_in_bold,
        is_linked,
        _shared(" ".join(bold), " ".join(names)),
        not sentence.is_aside,
        is_named,
        _shared(sentence.prose, place.name),
        _shared(sentence.prose, f"{' '.join(names)} {definition}"),
    )


@cache
def _key(text: str) -> str:
    """Equal for a phrase and its plural, and part of the key of any text that has the phrase."""
    return f" {' '.join(word.rstrip('es') for word in words(text))} "


def _shared(one: str, other: str) -> int:
    """How many words two texts have in common, going by their first letters."""
    first, second = ({word[:5] for word in words(text) if len(word) > 3} for text in (one, other))
    return len(first & second)
