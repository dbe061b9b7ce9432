"""What the pipeline needs from a way of scoring."""

from collections.abc import Mapping
from typing import Protocol

from autograde.check.verdict import Verdict
from autograde.repair import Repaired
from autograde.run.job import Job, Sandbox, Transcript

# Raise this when the same work, key and limits can get another score. Stored results then go stale.
SCORING_VERSION = 2


class Scheme(Protocol):
    """Scores the notebooks of one assignment. It lives in the grader's process only."""

    @property
    def digest(self) -> str:
        """Changes whenever something changes that could alter a score or a hint."""

    def job(self, repaired: Repaired, files: Mapping[str, str], sandbox: Sandbox) -> Job:
        """What to run. It reaches the student's process, so it holds no hidden result."""

    def verdicts(self, repaired: Repaired, job: Job, transcript: Transcript) -> dict[str, Verdict]:
        """Each exercise's points, with advice that gives away nothing hidden."""
