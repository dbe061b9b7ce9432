"""The text of one function, and edits to it."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Literal

Located = ast.expr | ast.stmt | ast.keyword
Kind = Literal["sign", "axis", "brackets", "divisor", "extra", "return", "indent", "place", "other"]


@dataclass(frozen=True)
class Edit:
    start: int  # in bytes, as Python counts columns
    end: int
    text: str  # what replaces that span
    kind: Kind
    line: int
    focus: str  # the student's own code around it


class Source:
    def __init__(self, text: str) -> None:
        self.tree = ast.parse(text).body[0]
        self._bytes = text.encode()
        self._line_starts = [0, *accumulate(len(line) + 1 for line in self._bytes.split(b"\n"))]
        self._parents = {c: p for p in ast.walk(self.tree) for c in ast.iter_child_nodes(p)}

    def applied(self, edit: Edit) -> str:
        return (self._bytes[: edit.start] + edit.text.encode() + self._bytes[edit.end :]).decode()

    def text(self, node: Located) -> str:
        return self._bytes[self._start(node) : self._end(node)].decode()

    def bracketed(self, node: ast.expr) -> str:
        return f"({self.text(node)})"

    def parent(self, node: ast.AST) -> ast.AST:
        return self._parents[node]

    def replacing(self, node: Located, text: str, kind: Kind = "other") -> Edit:
        if isinstance(node, ast.expr) and not isinstance(node, ast.Tuple):
            text = f"({text})"
        return Edit(self._start(node), self._end(node), text, kind, node.lineno, self._focus(node))

    def between(self, a: ast.expr, b: ast.expr, old: str, new: str, kind: Kind = "other") -> Edit:
        """Replace the operator that stands between two nodes."""
        start, end = self._end(a), self._start(b)
        gap = self._bytes[start:end].decode()
        line = (a.end_lineno or a.lineno) + gap.partition(old)[0].count("\n")
        return Edit(start, end, gap.replace(old, new, 1), kind, line, self._focus(self.parent(b)))

    def swapping(self, a: Located, b: Located) -> Edit:
        middle = self._bytes[self._end(a) : self._start(b)].decode()
        first, second = (
            self.bracketed(n) if isinstance(n, ast.expr) else self.text(n) for n in (a, b)
        )
        focus = self._focus(self.parent(a)) if isinstance(a, ast.expr) else self.text(a)
        return Edit(self._start(a), self._end(b), second + middle + first, "other", a.lineno, focus)

    def shifting(self, statement: ast.stmt, column: int) -> Edit:
        """Indent a statement to `column`."""
        start, end = self._line_starts[statement.lineno - 1], self._end(statement)
        lines = self._bytes[start:end].decode().split("\n")
        text = "\n".join(" " * column + line[statement.col_offset :] for line in lines)
        return Edit(start, end, text, "indent", statement.lineno, lines[0])

    def repeating(self, statement: ast.stmt, before: ast.stmt) -> Edit:
        """Put a copy of a statement in front of another, as at the top of a loop."""
        text, at = self.text(statement), self._start(before)
        return Edit(at, at, f"{text}\n{' ' * before.col_offset}", "place", statement.lineno, text)

    @cached_property
    def statements(self) -> list[ast.stmt]:
        """Those of the body, however deep, less the ones that only state or check something."""
        return [node for node in self._working(self.tree) if isinstance(node, ast.stmt)]

    @cached_property
    def expressions(self) -> list[ast.expr]:
        """Those that give a value. The name of a function or of a module is none."""
        found = [node for node in self._working(self.tree) if isinstance(node, ast.expr)]
        return [node for node in found if self._is_value(node)]

    @cached_property
    def parameters(self) -> list[str]:
        return [node.arg for node in ast.walk(self.tree) if isinstance(node, ast.arg)]

    def variables_at(self, node: ast.expr) -> list[str]:
        """The names that may have a value there."""
        names = (n for n in ast.walk(self.tree) if isinstance(n, ast.Name))
        stored = [n.id for n in names if isinstance(n.ctx, ast.Store) and n.lineno <= node.lineno]
        return [name for name in dict.fromkeys([*self.parameters, *stored]) if name != "_"]

    def _working(self, node: ast.AST) -> Iterator[ast.AST]:
        for child in ast.iter_child_nodes(node):
            is_text = isinstance(child, ast.Expr) and isinstance(child.value, ast.Constant)
            idle = ast.arguments | ast.Import | ast.ImportFrom | ast.Raise | ast.JoinedStr
            if not (is_text or isinstance(child, idle) or _is_print(child)):
                yield child
                yield from self._working(child)

    def _is_value(self, node: ast.expr) -> bool:
        parent = self.parent(node)
        if isinstance(getattr(node, "ctx", None), ast.Store) or node is getattr(parent, "func", 0):
            return False
        if isinstance(parent, ast.Attribute) and isinstance(node, ast.Name | ast.Attribute):
            root = ast.unparse(node).partition(".")[0].partition("[")[0]
            return root in self.variables_at(node) or not root.isidentifier()
        return not isinstance(node, ast.Slice | ast.Starred | ast.Lambda)

    def _focus(self, node: ast.AST) -> str:
        """A name or a number alone is hard to find, so it is shown with what surrounds it."""
        small = ast.Name | ast.Constant | ast.keyword | ast.Slice | ast.UnaryOp | ast.Tuple
        while isinstance(node, small) or not isinstance(node, Located):
            node = self.parent(node)
        text = self.text(node)
        return text.partition("\n")[0] if isinstance(node, ast.stmt) else text

    def _start(self, node: Located) -> int:
        return self._line_starts[node.lineno - 1] + node.col_offset

    def _end(self, node: Located) -> int:
        return self._line_starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0)


def _is_print(node: ast.AST) -> bool:
    match node:
        case ast.Expr(ast.Call(ast.Name("print"))):
            return True
    return False
