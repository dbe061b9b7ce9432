"""Find the line at fault in a wrong answer, by running the student's code and small edits of it.

This sees the visible cases only, and has no effect on any score. Edited code can hang where no
timer stops it, so it must run in a process that can be killed.
"""

from autograde.check.examine.finding import Finding, Mark
from autograde.check.examine.program import Program, capture
from autograde.check.examine.steps import Aim, aim_for, examine

__all__ = ["Aim", "Finding", "Mark", "Program", "aim_for", "capture", "examine"]
