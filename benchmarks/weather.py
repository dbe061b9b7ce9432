"""An ordinary nbgrader assignment for the benchmark: pandas, a data file, a plot, hidden tests."""

import random
import shutil
from pathlib import Path
from typing import NamedTuple

import nbformat
from nbformat import NotebookNode, v4

import lib.data

NAME = "weather"


class Problem(NamedTuple):
    prompt: str
    right: str
    wrong: tuple[str, str]  # a slip, as an edit of the right answer
    visible: str
    hidden: str


_SETUP = "import matplotlib.pyplot as plt\nimport numpy as np\nimport pandas as pd"
_PROBLEMS = {
    "days": Problem(
        "Read `weather.csv` into `days`, with the column `date` as dates.",
        "days = pd.read_csv('weather.csv', parse_dates=['date'])",
        ("])", "], nrows=1000)"),
        "assert days['date'].dt.year.min() == 2012",
        "assert days.shape == (1461, 5)",
    ),
    "wet_share": Problem(
        "Write `wet_share(rain)`, the share of the entries that are above 0.",
        "def wet_share(rain):\n    return np.mean(np.asarray(rain) > 0)",
        ("> 0", "> 1"),
        "assert wet_share([0, 2]) == 0.5",
        "assert wet_share([0, 0.1, 0.2, 3]) == 0.75",
    ),
    "monthly": Problem(
        "Set `monthly` to the mean of `temp_max` in each month of the year.",
        "monthly = days.groupby(days['date'].dt.month)['temp_max'].mean()",
        (".mean()", ".max()"),
        "assert list(monthly.index) == list(range(1, 13))",
        "assert 25 < monthly.max() < 27",
    ),
    "fit_line": Problem(
        "Write `fit_line(x, y)`, which returns the least-squares slope and intercept.",
        "def fit_line(x, y):\n"
        "    slope = np.cov(x, y, ddof=0)[0, 1] / np.var(x)\n"
        "    return slope, np.mean(y) - slope * np.mean(x)",
        ("ddof=0", "ddof=1"),
        "assert np.allclose(fit_line([0, 1, 2], [1, 3, 5]), (2, 1))",
        "x, y = days['temp_min'], days['temp_max']\n"
        "assert np.allclose(fit_line(x, y), np.polyfit(x, y, 1))",
    ),
    "longest_run": Problem(
        "Write `longest_run(flags)`, the length of the longest run of true entries.",
        "def longest_run(flags):\n"
        "    best = run = 0\n"
        "    for flag in flags:\n"
        "        run = run + 1 if flag else 0\n"
        "        best = max(best, run)\n"
        "    return best",
        ("return best", "return run"),
        "assert longest_run([1, 0, 1, 1]) == 2",
        "assert longest_run([1, 1, 1, 0, 1]) == 3 and longest_run([]) == 0",
    ),
    "plot": Problem(
        "Plot `monthly` on axes called `ax`, and label both axes.",
        "fig, ax = plt.subplots()\nax.plot(monthly)\nax.set(xlabel='month', ylabel='°C');",
        (", ylabel='°C'", ""),
        "assert len(ax.lines) == 1",
        "assert ax.get_xlabel() and ax.get_ylabel()",
    ),
}


def write_master(solutions: Path) -> None:
    cells = [v4.new_markdown_cell("# Four years of Seattle's weather"), v4.new_code_cell(_SETUP)]
    for name, problem in _PROBLEMS.items():
        test = f"{problem.visible}\n### BEGIN HIDDEN TESTS\n{problem.hidden}\n### END HIDDEN TESTS"
        cells += [
            v4.new_markdown_cell(problem.prompt),
            _known(v4.new_code_cell(problem.right), name, solution=True),
            _known(v4.new_code_cell(test), f"{name}_test", grade=True, locked=True, points=2),
        ]
    answer = v4.new_markdown_cell("The sea keeps it mild.")
    cells.append(v4.new_markdown_cell("Why does the temperature vary so little over the year?"))
    cells.append(_known(answer, "why", grade=True, solution=True, points=3))
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    folder = solutions / NAME
    folder.mkdir(parents=True)
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": kernel})
    nbformat.write(notebook, folder / f"{NAME}.ipynb")
    shutil.copy(Path(lib.data.__file__).with_name("seattle_weather.csv"), folder / "weather.csv")


def random_code(rng: random.Random, mistakes: int) -> dict[str, str]:
    wrong = rng.sample(list(_PROBLEMS), mistakes)
    return {
        name: problem.right.replace(*problem.wrong) if name in wrong else problem.right
        for name, problem in _PROBLEMS.items()
    }


def _known(cell: NotebookNode, name: str, **flags: object) -> NotebookNode:
    defaults = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
    cell.metadata.nbgrader = {**defaults, **flags, "grade_id": name}
    return cell
