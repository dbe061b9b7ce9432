"""What each LMS calls its files and people, and how it takes grades and feedback back.

Each system is one file behind the protocol in `system`, and `registry` lists them. Nothing here
stores anything.
"""

from autograde.lms.registry import has_lasting_id
from autograde.lms.roster import Roster, read_sheet

__all__ = ["Roster", "has_lasting_id", "read_sheet"]
