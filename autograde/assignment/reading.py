"""Read an assignment's folder in solutions/."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from autograde.assignment import adjusting
from autograde.assignment.autotests import fill_in_autotests
from autograde.assignment.generator import Generator
from autograde.assignment.master import BrokenMaster, Master, Notebook
from autograde.assignment.slots import slots_of
from autograde.course import Course


def read_master(course: Course, name: str) -> Master:
    """The master as course.toml has it."""
    folder, generator = course.solutions / name, Generator.of_course(course.root)
    side_files, sources = _side_files(folder), {}
    has_key = (course.solutions / f"{name}_key.py").is_file()
    for path in course.notebooks(name):
        if has_key and path.stem != name and b'"nbgrader"' not in path.read_bytes():
            raise _stray(folder / f"{name}.ipynb", path.name)
        with _blaming(path):
            sources[path] = generator.read(path)
            store = course.classroom / "autotests" / name
            fill_in_autotests(sources[path], side_files, generator, store)
    master = Master(folder, _notebooks(sources, generator), side_files)
    if not master.slots:  # it may be a scratch notebook, and would be released as it stands
        problem = "no cell has an nbgrader type. If this is no assignment, move its folder."
        raise BrokenMaster(master.notebooks[0].path, problem)
    _refuse_strays(master)
    if rules := course.settings.exercises.get(name):
        plan = adjusting.plan(master, rules)
        edited = {one.path: plan.edited(one, sources[one.path]) for one in master.notebooks}
        master = plan.weighted(replace(master, notebooks=_notebooks(edited, generator)))
    return master


def _notebooks(sources: Mapping[Path, NotebookNode], generator: Generator) -> tuple[Notebook, ...]:
    notebooks = []
    for path, source in sources.items():
        with _blaming(path):
            recorded = generator.without_solutions(source)
            released = generator.without_hidden_parts(recorded)
            cells = slots_of(path.stem, source, released)
        notebooks.append(Notebook(path, cells, recorded, released))
    return _with_distinct_ids(notebooks)


def _with_distinct_ids(notebooks: Sequence[Notebook]) -> tuple[Notebook, ...]:
    uses = Counter(cell.id for notebook in notebooks for cell in notebook.cells)
    exercises = {name for notebook in notebooks for name in notebook.tests}
    distinct = []
    for notebook in notebooks:
        cells = [
            replace(cell, id=f"{notebook.name}/{cell.id}")
            if uses[cell.id] > 1 or (cell.kind == "plain test" and cell.id in exercises)
            else cell
            for cell in notebook.cells
        ]
        distinct.append(replace(notebook, cells=tuple(cells)))
    return tuple(distinct)


def _side_files(folder: Path) -> dict[str, bytes]:
    """nbgrader hands out no notebook as it is, even from a folder further down."""
    found = {}
    for path in sorted(folder.rglob("*")):
        file = path.relative_to(folder)
        is_litter = any(part.startswith(".") or part == "__pycache__" for part in file.parts)
        if path.is_file() and not is_litter and file.suffix not in (".ipynb", ".pyc"):
            found[file.as_posix()] = path.read_bytes()
    return found


def _refuse_strays(master: Master) -> None:
    """Beside a keyed notebook, a key, a backup or a scratch notebook is likely to hold answers."""
    keyed = [notebook for notebook in master.notebooks if notebook.tests]
    if not keyed:
        return
    main = min(keyed, key=lambda notebook: notebook.name != master.name)
    strays = [
        *(n.path.name for n in master.notebooks if n is not main and n.tests),
        *(f for f in master.side_files if Path(f).name.startswith(master.name) or "_key" in f),
    ]
    if strays:
        raise _stray(main.path, strays[0])


def _stray(master: Path, file: str) -> BrokenMaster:
    return BrokenMaster(master, f"{file} lies beside it and would reach students. Move it out.")


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, RuntimeError) as error:
        raise BrokenMaster(path, " ".join(str(error).split())) from None
