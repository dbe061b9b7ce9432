"""Lay a student's cells onto the master notebook."""

from autograde.repair.draft import Laid
from autograde.repair.passes import repair
from autograde.repair.repaired import Repaired

__all__ = ["Laid", "Repaired", "repair"]
