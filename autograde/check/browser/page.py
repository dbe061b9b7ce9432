"""The page, as Python sees it: somewhere to send output, and a timer."""

import contextlib
import json
import signal
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import FrameType

from autograde.check.kernel import is_importing

_SECONDS_FOR_AN_IMPORT = 1  # at a time, for as long as it lasts


@dataclass(frozen=True)
class Page:
    """`set_alarm` has SIGALRM sent after so many seconds and then over and over, or never for 0."""

    post: Callable[[str], None]
    set_alarm: Callable[[float], None]

    def send(self, kind: str, **values: object) -> None:
        self.post(json.dumps({"kind": kind, **values}))

    @contextlib.contextmanager
    def interrupted_after(self, seconds: float) -> Iterator[None]:
        """The page ends the whole worker if it hears nothing soon after that time."""
        previous = signal.signal(signal.SIGALRM, self._on_alarm)
        self._allow(seconds)
        try:
            yield
        finally:
            self.set_alarm(0)
            signal.signal(signal.SIGALRM, previous)

    def _allow(self, seconds: float) -> None:
        self.send("limit", seconds=seconds)
        self.set_alarm(seconds)

    def _on_alarm(self, number: int, frame: FrameType | None) -> None:
        if not is_importing(frame):
            raise KeyboardInterrupt
        self._allow(_SECONDS_FOR_AN_IMPORT)
