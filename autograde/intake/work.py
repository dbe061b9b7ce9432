"""A student's work, reduced to what grading needs."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Cell:
    """One cell of a submitted notebook. Its outputs are never used."""

    type: str  # "code", or anything else for text
    source: str
    names: tuple[str, ...] = ()  # its grade_id and then its cell ids, each empty if lost
    pictures: dict[str, dict[str, str]] = field(default_factory=dict)  # pasted attachments
    notebook: str = ""  # the name of the master's notebook that it was handed in for
    is_untouched: bool = False  # by nbgrader's checksum, it is as it was released

    @property
    def grade_id(self) -> str:
        return self.names[0] if self.names else ""


@dataclass(frozen=True)
class Note:
    """Something that the grader did or found, told to both the student and the instructor."""

    text: str
    attention: bool = False  # a person should look at it


@dataclass(frozen=True)
class Work:
    """The cells of the notebooks that are graded, and the files that came along, in base64."""

    cells: list[Cell]
    files: dict[str, str] = field(default_factory=dict)
    notes: list[Note] = field(default_factory=list)
