"""Lay a student's cells onto the master notebook."""

from autograde.repair.passes import Laid, Repaired, repair

__all__ = ["Laid", "Repaired", "repair"]
