"""Errors that are shown as a message, with no traceback."""


class CourseError(Exception):
    """Something that the instructor has to put right before the command can go on."""


class Unreadable(Exception):
    """Why one submission cannot be graded. It never stops the others."""


class OtherAssignment(Unreadable):
    """The notebook can be read, but is not of the assignment that is being graded."""

    def __init__(self, reason: str, name: str) -> None:
        super().__init__(reason)
        self.name = name  # of its own assignment; empty if that cannot be told
