"""The name under which the first release's course folders import this, in chapters/_ext."""

from autograde.assignment.master import Master

__all__ = ["Master"]
