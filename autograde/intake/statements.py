"""Cut a cell into top-level statements, so that one that is broken does not sink the others."""

import ast
import re
import warnings
from dataclasses import dataclass
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from autograde.intake.work import Cell

_WRAPPER = re.compile(r"\A\s*%%(time|timeit|capture|prun)\b.*")
_CONTINUES = re.compile(r"\s|$|#|[)\]}]|(else|elif|except|finally)\b")
_UNFINISHED = re.compile("never closed|unterminated triple|unexpected EOF|multi-line statement")
_LONGEST_JOIN = 300  # how many unindented lines a bracket or a string may span in a broken cell


@dataclass(frozen=True)
class Statement:
    """Valid Python, or else the text that is not, with the reason in `error`."""

    code: str
    error: str = ""
    function: str = ""  # the name of the function that it defines
    blank: bool = False  # that function only raises NotImplementedError
    binds: frozenset[str] = frozenset()  # the names that it may set or alter
    needs: frozenset[str] = frozenset()
    declares: bool = False  # it is an import, or holds a definition


@lru_cache(maxsize=256)
def split(source: str) -> tuple[Statement, ...]:
    """The statements of a cell, with IPython's magics rewritten as calls."""
    source = _WRAPPER.sub("", source)
    whole = _parse(source)
    if isinstance(whole, str) and re.match(r"\s*%%|\n*[ \t]+\S", source):
        whole = _parse(_without_magics(source))  # a cell magic, or a cell indented as a whole
    if not isinstance(whole, str):
        return tuple(whole)

    chunks: list[str] = []
    decorated = False
    for line in source.split("\n"):
        if chunks and (decorated or _CONTINUES.match(line)):
            chunks[-1] += "\n" + line
        else:
            chunks.append(line)
        decorated = line.startswith("@") or (decorated and bool(_CONTINUES.match(line)))
    statements, start, joins = [], 0, 5 * _LONGEST_JOIN  # the last bounds the work on nonsense
    while start < len(chunks):
        first = ""
        for end in range(start + 1, min(start + _LONGEST_JOIN, len(chunks)) + 1):
            text = "\n".join(chunks[start:end])
            parsed = _parse(text)
            if isinstance(parsed, str) and re.search(
                r"(^|=)[ \t]*[%!?]|\?[ \t]*$", text, flags=re.M
            ):
                parsed = _parse(_without_magics(text))
            first = first or (parsed if isinstance(parsed, str) else "")
            if not isinstance(parsed, str) or not _UNFINISHED.search(parsed) or not joins:
                break
            joins -= 1
        if isinstance(parsed, str):
            named = re.search(r"^def (\w+)", chunks[start], flags=re.M)
            parsed, end = [Statement(chunks[start], first, named[1] if named else "")], start + 1
        statements += parsed
        start = end
    return tuple(statements)


def written_functions(cells: list[Cell]) -> set[str]:
    """The functions that the code cells define, other than as the untouched blank."""
    statements = (s for cell in cells if cell.type == "code" for s in split(cell.source))
    return {s.function for s in statements if s.function and not s.blank}


def _without_magics(text: str) -> str:
    try:
        return TransformerManager().transform_cell(text) if len(text) < 20_000 else text
    except Exception:  # its tokeniser has many ways to fail on broken code
        return text


def _parse(text: str) -> list[Statement] | str:
    """The statements, or the syntax error."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            body = ast.parse(text).body
    except SyntaxError as error:
        where = f" in `{error.text.strip()[:80]}`" if error.text and error.text.strip() else ""
        return f"{error.msg}{where}"
    except (ValueError, RecursionError, MemoryError):
        return "it is not readable as Python"
    lines = text.encode().split(b"\n")
    return [_statement(node, lines) for node in body]


def _statement(node: ast.stmt, lines: list[bytes]) -> Statement:
    decorators = getattr(node, "decorator_list", [])
    first, column = (decorators[0].lineno, 0) if decorators else (node.lineno, node.col_offset)
    own = lines[first - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][column:]
    code = b"\n".join(own).decode()

    nodes = list(ast.walk(node))
    needs = frozenset(n.id for n in nodes if isinstance(n, ast.Name))
    if isinstance(node, ast.FunctionDef):
        body = [
            s
            for s in node.body
            if not isinstance(getattr(s, "value", s), ast.Constant)
            or isinstance(s, ast.Return | ast.Assign)
        ]
        blank = len(body) == 1 and isinstance(body[0], ast.Raise) and "NotImplementedError" in needs
        return Statement(code, "", node.name, blank, frozenset([node.name]), needs, True)
    targets = [n for n in nodes if isinstance(getattr(n, "ctx", None), ast.Store)]
    binds = frozenset(n.id for t in targets for n in ast.walk(t) if isinstance(n, ast.Name))
    kinds = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
    return Statement(
        code, binds=binds, needs=needs, declares=any(isinstance(n, kinds) for n in nodes)
    )
