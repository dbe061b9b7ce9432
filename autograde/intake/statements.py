"""Cut a cell into top-level statements, so that one that is broken does not sink the others."""

import ast
import re
import warnings
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from autograde.intake.work import Cell

_WRAPPER = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
_CONTINUES = re.compile(r"\s|$|#|[)\]}]|(else|elif|except|finally)\b")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF|multi-line statement")
_CELL_MAGIC_OR_INDENT = re.compile(r"\A(\s*%%|\n*[ \t]+\S)")
_LINE_MAGIC = re.compile(r"(^|=)[ \t]*[%!?]|\?[ \t]*$", flags=re.M)
_DECLARATIONS = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)

# These bound the work on nonsense.
_LONGEST_JOIN = 300  # how many unindented lines a bracket or a string may span in a broken cell
_MOST_JOINS = 5 * _LONGEST_JOIN  # in all of a cell
_LONGEST_MAGIC = 20_000  # characters


@dataclass(frozen=True)
class Statement:
    """Valid Python, or else the text that is not, with the reason in `error`."""

    code: str
    error: str = ""
    function: str = ""  # the name of the function or class that it defines
    node: ast.stmt | None = field(default=None, compare=False, repr=False)

    @property
    def blank(self) -> bool:
        """Whether that function, or each of the methods, only raises NotImplementedError."""
        return bool(self.function and self.node and _is_blank(self.node))

    @cached_property
    def sets(self) -> frozenset[str]:
        """The variables that it assigns or imports."""
        if self.error:
            return frozenset(re.findall(r"\A(\w+) *=", self.code))
        aliases = [node for node in self._top_level if isinstance(node, ast.alias)]
        imported = [alias.asname or alias.name.partition(".")[0] for alias in aliases]
        return frozenset([*imported, *(n.id for n in self._targets if isinstance(n, ast.Name))])

    @cached_property
    def binds(self) -> frozenset[str]:
        """The names that it may define, assign or alter."""
        names = [name for target in self._targets for name in _names(target)]
        return frozenset([self.function] if self.function and self.node else names)

    @cached_property
    def needs(self) -> frozenset[str]:
        return _names(self.node) if self.node else frozenset()

    @cached_property
    def declares(self) -> bool:
        """Whether it is an import, or holds a definition."""
        return any(isinstance(node, _DECLARATIONS) for node in (self.node, *self._top_level))

    @property
    def _top_level(self) -> list[ast.AST]:
        """Its nodes, unless it is a definition, whose names are its own."""
        return list(ast.walk(self.node)) if self.node and not self.function else []

    @property
    def _targets(self) -> list[ast.AST]:
        return [n for n in self._top_level if isinstance(getattr(n, "ctx", None), ast.Store)]


class _NotPython(Exception):
    """Why some text does not parse."""


@lru_cache(maxsize=256)
def split(source: str) -> tuple[Statement, ...]:
    """The statements of a cell, with IPython's magics rewritten as calls."""
    source = _WRAPPER.sub("", source)
    try:
        return tuple(_parse_with_magics(source, _CELL_MAGIC_OR_INDENT))
    except _NotPython:
        return tuple(_salvage(_chunks(source)))


def count_errors(source: str) -> int:
    """How many of a cell's statements do not parse."""
    return sum(1 for statement in split(source) if statement.error)


def written_functions(cells: list[Cell]) -> set[str]:
    """The functions that the code cells define, other than as the untouched blank."""
    statements = (s for cell in cells if cell.type == "code" for s in split(cell.source))
    return {s.function for s in statements if s.function and not s.blank}


def _chunks(source: str) -> list[str]:
    """The source, cut above each line that looks like the start of a top-level statement."""
    chunks: list[str] = []
    after_decorator = False
    for line in source.split("\n"):
        continues = bool(_CONTINUES.match(line))
        if chunks and (continues or after_decorator):
            chunks[-1] += "\n" + line
        else:
            chunks.append(line)
        if not continues:
            after_decorator = line.startswith("@")
    return chunks


def _salvage(chunks: list[str]) -> list[Statement]:
    """Parse each chunk, with those below it for as long as a bracket or a string is open."""
    statements: list[Statement] = []
    start, joins_left = 0, _MOST_JOINS
    while start < len(chunks):
        longest = min(_LONGEST_JOIN, joins_left + 1)
        parsed, tried = _parse_shortest(chunks[start : start + longest])
        statements += parsed
        joins_left -= tried - 1
        start += 1 if any(statement.error for statement in parsed) else tried
    return statements


def _parse_shortest(chunks: list[str]) -> tuple[list[Statement], int]:
    """The fewest leading chunks that parse, or else the first as broken; and how many were read."""
    errors = []
    for count in range(1, len(chunks) + 1):
        try:
            return _parse_with_magics("\n".join(chunks[:count]), _LINE_MAGIC), count
        except _NotPython as error:
            errors.append(str(error))
        if not _UNFINISHED.search(errors[-1]):
            break
    named = re.search(r"^(?:def|class) (\w+)", chunks[0], flags=re.M)
    return [Statement(chunks[0], errors[0], named[1] if named else "")], len(errors)


def _parse_with_magics(text: str, sign_of_magic: re.Pattern[str]) -> list[Statement]:
    """IPython's rewriting is slow, so it is tried only on broken text that shows the sign."""
    try:
        return _parse(text)
    except _NotPython:
        if not sign_of_magic.search(text):
            raise
    return _parse(_without_magics(text))


def _without_magics(text: str) -> str:
    try:
        return TransformerManager().transform_cell(text) if len(text) < _LONGEST_MAGIC else text
    except Exception:  # its tokeniser has many ways to fail on broken code
        return text


def _parse(text: str) -> list[Statement]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = ast.parse(text).body
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise _NotPython(f"{error.msg} in `{line[:80]}`" if line else error.msg) from None
    except (ValueError, RecursionError, MemoryError):
        raise _NotPython("it is not readable as Python") from None
    lines = text.encode().split(b"\n")  # the columns of a node count bytes
    return [_statement(node, code) for node in body for code in _parts(node, lines)]


def _parts(node: ast.stmt, lines: list[bytes]) -> list[str]:
    """`import a, b` is two statements, so that the one does not fail with the other."""
    if isinstance(node, ast.Import) and len(node.names) > 1:
        return [f"import {ast.unparse(alias)}" for alias in node.names]
    return [_code(node, lines)]


def _code(node: ast.stmt, lines: list[bytes]) -> str:
    """The text of a statement, with its decorators."""
    decorators = getattr(node, "decorator_list", [])
    first, column = (decorators[0].lineno, 0) if decorators else (node.lineno, node.col_offset)
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][column:]
    return b"\n".join(own).decode()


def _statement(node: ast.stmt, code: str) -> Statement:
    is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
    return Statement(code, function=getattr(node, "name", "") if is_definition else "", node=node)


def _names(node: ast.AST) -> frozenset[str]:
    return frozenset(n.id for n in ast.walk(node) if isinstance(n, ast.Name))


def _is_blank(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        body = [statement for statement in node.body if not _is_docstring(statement)]
        return bool(body) and all(map(_is_blank, body))
    return isinstance(node, ast.Raise) and "NotImplementedError" in _names(node)


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
