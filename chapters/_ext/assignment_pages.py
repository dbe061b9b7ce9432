"""The Sphinx extension that gives each published assignment a page, and builds the student pack."""

from autograde.site.assignment_pages import setup

__all__ = ["setup"]
