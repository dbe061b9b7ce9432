"""The name under which the first release's course folders import these, in chapters/_ext."""

from autograde.assignment.pack import PACK, pack
from autograde.assignment.release import student_files

__all__ = ["PACK", "pack", "student_files"]
