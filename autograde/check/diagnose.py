"""Find the known mistakes behind a wrong answer, by what it does on the cases."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from autograde.check.suite import UNCHANGED, RecordedMistake, Suite
from autograde.check.trial import Trial, changed_arguments, faulty_aspects, of_aspect, trials_of


@dataclass(frozen=True)
class Match:
    """A known mistake that accounts for `parts` of an answer, on the first aspect that it fails."""

    mistake: RecordedMistake
    trials: list[Trial]  # the mistake's own
    parts: tuple[str, ...]


@dataclass(frozen=True)
class Diagnosis:
    matches: list[Match]
    unexplained: list[str]  # the faulty aspects that the matches do not account for

    @property
    def hints(self) -> list[str]:
        return [match.mistake.hint for match in self.matches]


def diagnose(suite: Suite, trials: Sequence[Trial]) -> Diagnosis:
    """Match a wrong answer against the known mistakes.

    A mistake that behaves like the answer on every case is the diagnosis. Failing that, only the
    first faulty aspect counts, since an answer that is wrong on ordinary inputs may resemble a
    mistake elsewhere by coincidence. There, a mistake may account for some of the results alone.
    """
    faulty, everything = faulty_aspects(suite, trials), tuple(suite.parts)
    known = [
        Match(mistake, trials_of(suite, mistake.outcomes, raw=False), everything)
        for mistake in suite.mistakes
    ]
    # A mistake is ruled out if it fails where the answer has got through.
    earlier = takewhile(lambda aspect: aspect != faulty[0], suite.aspects)
    for aspect in earlier:
        known = [m for m in known if not any(t.fault for t in of_aspect(m.trials, aspect))]
    suspects = [match for match in known if _alike(trials, match.trials, faulty[0])]
    for match in suspects:
        changes_too = bool(changed_arguments(suite, match.trials)) == (UNCHANGED in faulty)
        if changes_too and all(_alike(trials, match.trials, aspect) for aspect in suite.aspects):
            return Diagnosis([match], [])
    if faulty[0] == UNCHANGED:
        return Diagnosis([], faulty)
    if len(suspects) == 1:
        explained = {a for a in faulty if a != UNCHANGED and _alike(trials, suspects[0].trials, a)}
        return Diagnosis(suspects, [aspect for aspect in faulty if aspect not in explained])
    return _by_part(suite, trials, known, faulty)


def wrong_parts(suite: Suite, trials: Sequence[Trial]) -> list[str]:
    return [part for part in suite.parts if not all(trial.is_right(part) for trial in trials)]


def _by_part(
    suite: Suite, trials: Sequence[Trial], known: Sequence[Match], faulty: list[str]
) -> Diagnosis:
    """A mistake is named if it alone does to the results that it spoils just what the answer does.

    Later results are often worked out from earlier ones, so it is enough that it fits the first.
    """
    aspect = faulty[0]
    left, matches = wrong_parts(suite, of_aspect(trials, aspect)), []
    for part in list(left):
        fitting = [
            match
            for match in known
            if part in left
            and wrong_parts(suite, of_aspect(match.trials, aspect))[:1] == [part]
            and _alike(trials, match.trials, aspect, part)
        ]
        if len(fitting) == 1 and any(t.fault and t.is_finite(part) for t in trials):
            theirs = fitting[0].trials
            parts = tuple(other for other in left if _alike(trials, theirs, aspect, other))
            matches.append(Match(fitting[0].mistake, theirs, parts))
            left = [other for other in left if other not in parts]
    return Diagnosis(matches, faulty[1:] if matches and not left else faulty)


def _alike(
    ours: Sequence[Trial], theirs: Sequence[Trial], aspect: str, part: str | None = None
) -> bool:
    pairs = zip(ours, theirs, strict=True)
    return all(a.is_like(b, part) for a, b in pairs if a.case.aspect == aspect)
