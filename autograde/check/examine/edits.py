"""The small edits that undo common slips.

Several edits may repair one answer, and the first is reported. So those that change what the
student wrote come before those that add to it, which could as well be made on another line.
"""

import ast
from collections.abc import Iterator
from itertools import pairwise

from autograde.check.examine.source import Edit, Kind, Source

Edits = Iterator[Edit]

_SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//"},
    **{ast.MatMult: "@", ast.Pow: "**", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.And: "and", ast.Or: "or", ast.Mod: "%", ast.Is: "is"},
}
_MEANT = {
    **{"+": "- *", "-": "+ /", "*": "/ @ ** +", "/": "* // -", "//": "/", "@": "*", "**": "*"},
    **{"^": "**", "&": "|", "|": "&", "and": "or", "or": "and", "%": "//", "==": "!= >= <="},
    **{"<": "<= > >=", "<=": "< >= >", ">": ">= < <=", ">=": "> <= <", "!=": "==", "is": "=="},
}
_CONFUSED = (
    "sum mean prod, mean median, sum cumsum, max min, max argmax, min argmin, argmax argmin, "
    "maximum minimum, var std, log exp, log log1p, log log2, log log10, zeros ones, any all, "
    "zeros_like ones_like, floor ceil, dot outer multiply, sort argsort, vstack hstack, eye ones, "
    "inv pinv, sqrt square abs, normal uniform, lgamma gamma, gammaln gamma, pdf logpdf, "
    "softmax log_softmax, diag trace, sign abs"
)
_GROUPS = [group.split() for group in _CONFUSED.split(",")]
_ALONG_AN_AXIS = (
    "sum mean max min amax amin argmax argmin var std norm prod any all logsumexp delete insert "
    "append concatenate stack cumsum sort"
)
_WRAPPERS = (
    "{}.T; {}[:, None]; {}.ravel(); {}.copy(); _np.array({}, dtype=float); _np.sum({}); "
    "_np.mean({}); _np.sum({}, axis=0); _np.sum({}, axis=1); _np.sqrt({}); {} ** 2; abs({}); "
    "_np.log({}); _np.exp({}); 1 - {}; 1 / {}; {} - 1; {} + 1; 2 * {}; {} / 2; _np.diag({}); "
    "_np.linalg.inv({}); _np.maximum({}, 0); {}[0]; {}[1]; _np.array({}, dtype=bool)"
)


def changes(source: Source) -> Edits:
    """The edits of what is written."""
    rules = [_operators, _axes, _brackets, _functions, _orders, _numbers, _extras]
    yield from _returns(source)
    for rule in [*rules, _brackets_of_calls]:
        for node in source.expressions:
            yield from rule(source, node)
    yield from _statements(source)
    for node in source.expressions:
        yield from _variables(source, node)


def additions(source: Source) -> Edits:
    """The edits that supply something missing: first to whole statements, then inside them."""
    nodes = [n for n in source.expressions if _is_an_operand(source, n)]
    nodes.sort(key=lambda node: (_is_only_returned(source, node), -node.lineno))
    whole = [node for node in nodes if _is_whole(source, node)]
    yield from _additions(source, whole)
    yield from _additions(source, [node for node in nodes if node not in whole])


def _additions(source: Source, nodes: list[ast.expr]) -> Edits:
    for node in nodes:
        yield source.replacing(node, f"-{source.bracketed(node)}", "sign")
    for wrapper in _WRAPPERS.split("; "):
        for node in nodes:
            yield source.replacing(node, wrapper.format(source.bracketed(node)))
    for parameter in source.parameters:  # which may be a function
        for node in nodes:
            yield source.replacing(node, parameter + source.bracketed(node))
    sizes = [f"len({name})" for name in source.parameters]
    for symbol, others in [("/", sizes), ("*", sizes), *((s, None) for s in "*/-+")]:
        for node in nodes:
            for other in others or source.variables_at(node):
                yield source.replacing(node, f"{source.bracketed(node)} {symbol} {other}")


def _operators(source: Source, node: ast.expr) -> Edits:
    match node:
        case ast.BinOp(a, op, b) | ast.Compare(a, [op], [b]) | ast.BoolOp(op, [a, b]):
            yield from _other_operators(source, a, op, b)
        case ast.UnaryOp(op, operand):
            is_sign = isinstance(op, ast.USub) and not isinstance(source.parent(node), ast.Slice)
            yield source.replacing(node, source.text(operand), "sign" if is_sign else "other")
            if isinstance(op, ast.Not):
                yield source.replacing(node, f"~{source.bracketed(operand)}")


def _other_operators(source: Source, a: ast.expr, op: ast.AST, b: ast.expr) -> Edits:
    old = _SYMBOLS.get(type(op), "")
    for new in _MEANT.get(old, "").split():
        yield source.between(a, b, old, new, "sign" if {old, new} == {"+", "-"} else "other")


def _axes(source: Source, node: ast.expr) -> Edits:
    if not isinstance(node, ast.Call):
        return
    name = _called(node)
    if name in _ALONG_AN_AXIS.split():
        for axis in ("0", "1", "-1", "None"):
            yield _with_keywords(source, node, "axis", axis=axis)
            yield _with_keywords(source, node, "axis", axis=axis, keepdims="True")
        yield _with_keywords(source, node, "axis", keepdims="False")
    if name in ("var", "std", "cov"):
        for ddof in "01":
            yield _with_keywords(source, node, "divisor", ddof=ddof)
    if name == "cov":
        yield _with_keywords(source, node, "axis", rowvar="False")


def _with_keywords(source: Source, call: ast.Call, kind: Kind, **values: str) -> Edit:
    kept = [source.text(keyword) for keyword in call.keywords if keyword.arg not in values]
    added = [f"{name}={value}" for name, value in values.items()]
    arguments = ", ".join([*map(ast.unparse, call.args), *kept, *added])
    return source.replacing(call, f"{ast.unparse(call.func)}({arguments})", kind)


def _brackets(source: Source, node: ast.expr) -> Edits:
    if not isinstance(node, ast.BinOp):
        return
    a, op, b = node.left, node.op, node.right
    if isinstance(a, ast.BinOp):
        yield _regrouped(source, node, "{} {} ({} {} {})", a.left, a.op, a.right, op, b)
    if isinstance(b, ast.BinOp):
        yield _regrouped(source, node, "({} {} {}) {} {}", a, op, b.left, b.op, b.right)
    if isinstance(a, ast.UnaryOp):
        yield _regrouped(source, node, "-({} {} {})", a.operand, op, b)


def _brackets_of_calls(source: Source, node: ast.expr) -> Edits:
    """Move an operand into a call, or out of one."""
    match node:
        case ast.BinOp(ast.Call(function, [a], []), op, b):
            yield _regrouped(source, node, "{}({} {} {})", function, a, op, b)
        case ast.Call(function, [ast.BinOp(a, op, b)], []):
            yield _regrouped(source, node, "{}({}) {} {}", function, a, op, b)
            yield _regrouped(source, node, "{} {} {}({})", a, op, function, b)
    match node:
        case ast.BinOp(a, op, ast.Call(function, [b], [])):
            yield _regrouped(source, node, "{}({} {} {})", function, a, op, b)


def _regrouped(source: Source, node: ast.expr, pattern: str, *parts: ast.AST) -> Edit:
    texts = [_SYMBOLS.get(type(part)) or f"({ast.unparse(part)})" for part in parts]
    return source.replacing(node, pattern.format(*texts), "brackets")


def _functions(source: Source, node: ast.expr) -> Edits:
    if not isinstance(node, ast.Call):
        return
    name = _called(node)
    for other in (other for group in _GROUPS if name in group for other in group if other != name):
        owner = f"({ast.unparse(node.func.value)})." if isinstance(node.func, ast.Attribute) else ""
        arguments = ", ".join(map(ast.unparse, [*node.args, *node.keywords]))
        yield source.replacing(node, f"{owner}{other}({arguments})")
    if name == "reshape" and isinstance(node.func, ast.Attribute):
        yield source.replacing(node, f"{source.bracketed(node.func.value)}.T")
    if name in ("max", "min") and len(node.args) == 2:
        arguments = ", ".join(map(source.text, node.args))
        yield source.replacing(node, f"_np.{name}imum({arguments})")
    if ast.unparse(node.func) == f"math.{name}":
        yield source.replacing(node, source.text(node).replace("math", "_np", 1))


def _orders(source: Source, node: ast.expr) -> Edits:
    match node:
        case ast.BinOp(a, ast.Sub() | ast.Div() | ast.MatMult() | ast.Pow(), b):
            yield source.swapping(a, b)
        case ast.Call(_, items) | ast.Tuple(items) | ast.List(items):
            yield from (source.swapping(a, b) for a, b in pairwise(items))
        case ast.Subscript(array, ast.Tuple([a, b])):
            swapped = f"{source.bracketed(array)}[{ast.unparse(b)}, {ast.unparse(a)}]"
            yield source.replacing(node, swapped)


def _numbers(source: Source, node: ast.expr) -> Edits:
    match node:
        case ast.Constant(bool(value)):
            yield source.replacing(node, str(not value))
        case ast.Constant(int(value) | float(value)):
            others = dict.fromkeys([value + 1, value - 1, 0, 1, 2, 0.5, float(value)])
            yield from (source.replacing(node, str(other)) for other in others if other != value)


def _extras(source: Source, node: ast.expr) -> Edits:
    match node:
        case ast.BinOp(a, _, b):
            yield source.replacing(node, source.text(a), "extra")
            yield source.replacing(node, source.text(b), "extra")
        case ast.Attribute(inner, "T") | ast.Subscript(inner):
            yield source.replacing(node, source.text(inner))
        case ast.Call(function, arguments):
            owner = [function.value] if isinstance(function, ast.Attribute) else []
            yield from (source.replacing(node, source.text(a)) for a in owner + arguments[:1])


def _variables(source: Source, node: ast.expr) -> Edits:
    if isinstance(node, ast.Name | ast.Constant):
        names = source.variables_at(node)
        yield from (source.replacing(node, name) for name in names if name != source.text(node))


def _returns(source: Source) -> Edits:
    match source.statements[-1:]:
        case [ast.Expr() as last]:
            yield source.replacing(last, f"return {source.text(last)}", "return")


def _statements(source: Source) -> Edits:
    for node in source.statements:
        match node:
            case ast.AugAssign(target, op, value):
                yield from _other_operators(source, target, op, value)
                name, symbol = source.text(target), _SYMBOLS.get(type(op))
                yield source.replacing(node, f"{name} = {name} {symbol} {source.bracketed(value)}")
                yield source.replacing(node, f"{name} = {source.bracketed(value)}")
            case ast.Assign([ast.Tuple([a, b])]):
                yield source.swapping(a, b)
            case ast.Assign([target], value):
                yield source.between(target, value, "=", "+=")
    for node in source.statements:
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
            yield source.replacing(node, "pass")
        if isinstance(node, ast.For | ast.While | ast.If):
            yield source.shifting(node.body[-1], node.col_offset)
        if isinstance(node, ast.Break | ast.Continue):
            yield source.replacing(node, "continue" if isinstance(node, ast.Break) else "break")
    for block in (getattr(node, "body", []) for node in [source.tree, *source.statements]):
        for a, b in (pair for pair in pairwise(block) if set(pair) <= set(source.statements)):
            if isinstance(a, ast.For | ast.While | ast.If):
                yield source.shifting(b, a.body[0].col_offset)
            if isinstance(a, ast.Assign) and isinstance(b, ast.For | ast.While):
                yield source.repeating(a, before=b.body[0])
            yield source.swapping(a, b)


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def _is_an_operand(source: Source, node: ast.expr) -> bool:
    """Whether it is worth doing arithmetic on."""
    is_number = not isinstance(node, ast.Constant | ast.Tuple | ast.Compare | ast.BoolOp)
    return is_number and not isinstance(source.parent(node), ast.Expr | ast.For | ast.comprehension)


def _is_whole(source: Source, node: ast.expr) -> bool:
    return isinstance(_holder(source, node), ast.stmt)


def _is_only_returned(source: Source, node: ast.expr) -> bool:
    """A variable that is returned as it is was more likely wrong where it was worked out."""
    return isinstance(node, ast.Name) and isinstance(_holder(source, node), ast.Return)


def _holder(source: Source, node: ast.expr) -> ast.AST:
    parent = source.parent(node)
    return source.parent(parent) if isinstance(parent, ast.Tuple) else parent
