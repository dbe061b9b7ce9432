"""docs/commands.md, from the commands themselves. `make docs` runs this module."""

from collections.abc import Iterator
from typing import Any

import typer

from autograde.cli import app

_HEAD = """# Commands

`make docs` writes this page from the code.
Commands act on the course in the current folder, and `course --version` prints the version.
"""


def page() -> str:
    group: Any = typer.main.get_command(app)
    sections = ["\n".join(_section(name, command)) for name, command in group.commands.items()]
    return "\n".join([_HEAD, *sections])


def _section(name: str, command: Any) -> Iterator[str]:
    arguments = [p for p in command.params if p.param_type_name == "argument"]
    usage = [_name(p) if p.required else f"[{_name(p)}]" for p in arguments]
    yield f"## {' '.join(['course', name, *usage])}\n\n{command.help}\n"
    if command.params:
        yield "| | |\n|---|---|"
        yield from (f"| `{_name(p)}` | {_meaning(p)} |" for p in command.params)
        yield ""


def _name(parameter: Any) -> str:
    if parameter.param_type_name == "argument":
        return (parameter.metavar or parameter.name).upper()
    if parameter.is_flag:
        return parameter.opts[0]
    return f"{parameter.opts[0]} {(parameter.metavar or parameter.name).upper()}"


def _meaning(parameter: Any) -> str:
    if parameter.required and parameter.param_type_name == "option":
        return f"{parameter.help} Required."
    shown = parameter.show_default
    default = shown if isinstance(shown, str) else parameter.default
    return f"{parameter.help} Default: {default}." if default else parameter.help


if __name__ == "__main__":
    print(page(), end="")
