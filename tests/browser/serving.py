"""Where the built site is, and how a test reaches it."""

from benchmarks.pages import served
from tests.support import ROOT

__all__ = ["PHONE", "SITE", "served"]

SITE = ROOT / "_build" / "html"
PHONE = {"viewport": {"width": 375, "height": 740}, "has_touch": True}
