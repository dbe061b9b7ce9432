"""Tell a package that Python does not have from an error in the student's code.

A failed import stops nothing. It counts when a name that it would have defined is used, so an
assignment's first cell can import Matplotlib, and only the experiment needs it.
"""

import ast
import re

_NO_MODULE = re.compile(r"No module named '(\w+)'")
_NO_NAME = re.compile(r"name '(\w+)' is not defined")
_ANY_NAME = "*"


class Absences:
    def __init__(self) -> None:
        self._packages: dict[str, str] = {}  # by each name that is undefined for want of it

    def behind(self, message: str) -> str:
        """The absent package that explains an error with this message, if one does."""
        if module := _NO_MODULE.match(message):
            return module[1]
        if name := _NO_NAME.match(message):
            return self._packages.get(name[1]) or self._packages.get(_ANY_NAME, "")
        return ""

    def note(self, statement: ast.stmt, package: str) -> None:
        for node in ast.walk(statement):
            match node:
                case ast.alias(name, None) | ast.alias(_, str(name)):
                    self._packages[name.partition(".")[0]] = package
                case ast.Name(name, ast.Store()) | ast.FunctionDef(name) | ast.ClassDef(name):
                    self._packages[name] = package
