"""The stored facts. Nothing else writes the results or the gradebook."""

from autograde.record.database import find_alembic

__all__ = ["find_alembic"]  # nbgrader_config.py in every course folder calls it
