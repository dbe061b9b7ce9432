"""The Sphinx extension that fits Jupyter Book to this course."""

from autograde.site.theme import setup

__all__ = ["setup"]
