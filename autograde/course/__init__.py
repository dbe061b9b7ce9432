"""The course folder and its settings."""

from autograde.course.folder import Course

__all__ = ["Course"]
