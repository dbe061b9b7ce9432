"""The name under which the first release's course folders import this, in chapters/_ext."""

from autograde.assignment.key import load_key as Key

__all__ = ["Key"]
