"""The grading engine and the `course` command. It holds no answers and knows no exercise.

Public are the command, `autograde.key` and `autograde.check.Checker`. The rest is internal.
"""

__version__ = "0.2.0"
