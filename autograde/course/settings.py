"""`course.toml`, read and checked."""

import difflib
import tomllib
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from autograde.errors import CourseError

FORMAT = 1
DEFAULT_SEED = "change me"


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown(cls, values: Any) -> Any:
        for name in values if isinstance(values, dict) else ():
            if name not in cls.model_fields:
                near = difflib.get_close_matches(name, cls.model_fields, n=1)
                known = (
                    f"Did you mean {near[0]}?" if near else f"Use {', '.join(cls.model_fields)}."
                )
                raise ValueError(f"there is no setting called {name} here. {known}")
        return values


class Limits(_Table):
    """What one submission may use."""

    seconds_per_step: float = Field(default=10, gt=0)
    seconds_per_cell: float = Field(default=30, gt=0)
    seconds_per_submission: float = Field(default=300, gt=0)
    memory_mb: int = Field(default=1024, ge=64)
    processes: int = Field(default=16, ge=1)
    output_kb: int = Field(default=64, ge=1)
    disk_mb: int = Field(default=64, ge=1)
    notebook_mb: int = Field(default=50, ge=1)


class Late(_Table):
    """What lateness costs."""

    percent_per_day: float = Field(default=0, ge=0, le=100)
    grace_minutes: float = Field(default=0, ge=0)


class Deadline(_Table):
    """When one assignment comes out, and when it is due."""

    release: datetime | None = None
    due: datetime | None = None
    extensions: dict[str, datetime] = {}
    waived: list[str] = []

    @model_validator(mode="after")
    def _has_its_dates(self) -> Self:
        if self.due is None and (self.extensions or self.waived or self.release is None):
            raise ValueError("due is missing. Write it as in: due = 2027-01-15T23:59:00")
        return self


class ExerciseRule(_Table):
    """What a course does with one exercise. The file may have a number or a word for short."""

    points: float | None = Field(default=None, ge=0)
    bonus: bool = False
    drop: bool = False

    @model_validator(mode="before")
    @classmethod
    def _spell_out(cls, value: Any) -> Any:
        words = {"drop": {"drop": True}, "void": {"points": 0}, "bonus": {"bonus": True}}
        if type(value) in (int, float):
            return {"points": value}
        if not isinstance(value, dict) and str(value) not in words:
            raise ValueError('write a number of points, "drop", "void" or "bonus".')
        return value if isinstance(value, dict) else words[value]


class Totals(_Table):
    """How the assignments add up over the term."""

    weights: dict[str, Annotated[float, Field(ge=0)]] = {}
    drop_worst: int = Field(default=0, ge=0)
    admission_percent: float | None = Field(default=None, ge=0, le=100)


class Settings(_Table):
    """The whole file."""

    format: Literal[1] = 1
    title: str | None = None
    author: str | None = None
    omit_chapters: list[str] = []
    seed: str | int = DEFAULT_SEED
    book_url: str = Field(default="", pattern=r"^(https?://\S+)?$")
    published: Literal["all"] | list[str] = "all"
    timezone: str = "UTC"
    partial_credit: bool = False
    count_drafts: bool = False
    same_person: list[list[str]] = []
    late: Late = Late()
    deadlines: dict[str, Deadline] = {}
    excused: dict[str, list[str]] = {}
    exercises: dict[str, dict[str, ExerciseRule]] = {}
    totals: Totals = Totals()
    limits: Limits = Limits()

    @field_validator("published", mode="before")
    @classmethod
    def _all_or_list(cls, value: Any) -> Any:
        if value != "all" and not isinstance(value, list):
            raise ValueError('write "all", or a list such as ["ps1_probability"].')
        return value

    @field_validator("title", "author")
    @classmethod
    def _one_line(cls, text: str) -> str:
        if not text.strip():
            raise ValueError("it is empty. Leave the setting out to use the one in _config.yml.")
        return " ".join(text.split())

    @field_validator("seed")
    @classmethod
    def _not_empty(cls, seed: str | int) -> str | int:
        if not str(seed).strip():
            raise ValueError("it is empty. Write any text that your students cannot guess.")
        return seed

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, name: str) -> str:
        try:
            ZoneInfo(name)
        except (KeyError, ValueError, OSError):
            raise ValueError(
                f'{name!r} is not a time zone. Write one like "Europe/Berlin".'
            ) from None
        return name

    @model_validator(mode="after")
    def _released_before_due(self) -> Self:
        for name, dates in self.deadlines.items():
            if dates.release and dates.due and self.local(dates.release) > self.local(dates.due):
                raise ValueError(f"deadlines.{name} has its release after it is due.")
        return self

    def local(self, time: datetime) -> datetime:
        """`time` in the course's time zone, in which it is read if it has no offset of its own."""
        zone = ZoneInfo(self.timezone)
        return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)

    def instant(self, time: datetime) -> datetime:
        """`time` in UTC. Without an offset of its own, it is read in the course's time zone."""
        return (time if time.tzinfo else self.local(time)).astimezone(UTC)


def load(path: Path) -> Settings:
    """The settings in `path`, or the defaults if there is no such file."""
    if not path.exists():
        return Settings()
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise CourseError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(f"{path.name} is not valid TOML: {error}.") from None
    if isinstance(values.get("format"), int) and values["format"] > FORMAT:
        raise CourseError(f"{path.name} comes from a newer version of this program. Upgrade it.")
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        problems = "; ".join(map(_in_words, error.errors()))
        raise CourseError(f"In {path.name}, {problems}") from None


def _in_words(problem: ErrorDetails) -> str:
    where = ".".join(map(str, problem["loc"])) or "top level"
    what = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "datetime_type":
        what += ", without quotes, such as 2027-01-15T23:59:00"
    return f"{where}: {what}"
