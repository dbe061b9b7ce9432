"""The name under which the first release's course folders import this, in chapters/_ext."""

from autograde.assignment.load import with_master as Master

__all__ = ["Master"]
