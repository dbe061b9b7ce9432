"""The `course` command. Each command imports what it needs, so that `--help` is quick."""

import atexit
import errno
import gc
import io
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.console import Console

import autograde
from autograde.course import Course
from autograde.errors import CourseError

app = typer.Typer(
    help="From Probability to Classifiers. Commands act on the course in the current folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Name = Annotated[str, typer.Argument(help="The assignment, as its folder in solutions/ is called.")]
AnyName = Annotated[str | None, typer.Argument(help="One assignment.", show_default=False)]
_PASSES_OPTIONS_ON = {"allow_extra_args": True, "ignore_unknown_options": True}


def _here() -> Course:
    return Course.at(Path.cwd())


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"course {autograde.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
) -> None:
    """Make a complete course folder."""
    from autograde.commands import scaffold

    scaffold.init(folder)


@app.command()
def update(
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would change.")] = False,
) -> None:
    """Bring in the installed release's chapters and assignments, and keep all that you changed."""
    from autograde.commands import update

    update.update(_here(), dry_run)


@app.command()
def book(
    serve: Annotated[bool, typer.Option("--serve", help="Then serve it on this machine.")] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="The port for --serve.")] = 8000,
    pdf: Annotated[
        bool, typer.Option("--pdf", help="Also print it as book.pdf, which needs Chromium.")
    ] = False,
    host_python: Annotated[
        bool,
        typer.Option(
            "--host-python",
            help="Put Python and NumPy for the assignments' pages in the site, which needs npm.",
        ),
    ] = False,
) -> None:
    """Build the site in _build/html."""
    from autograde.commands import book

    book.book(_here(), serve, port, pdf, host_python)


@app.command()
def paper(
    chapters: Annotated[str, typer.Option(metavar="LIST", help="As in 4, 1-5 or 1-3,8.")],
    minutes: Annotated[int, typer.Option(min=1, max=10_000, help="The time that students have.")],
    seed: Annotated[str, typer.Option(help="Any text. It decides the problems and their numbers.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="For paper.html and solutions.html.")],
    exam: Annotated[
        bool, typer.Option("--exam", help="Add room for a name, the marks and the answers.")
    ] = False,
    heading: Annotated[
        str | None, typer.Option(help="The heading.", show_default="Tutorial sheet, or Exam")
    ] = None,
    include: Annotated[
        list[str] | None, typer.Option(metavar="PROBLEM", help="Set this problem. Repeatable.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PROBLEM", help="Do not set this one. Repeatable.")
    ] = None,
) -> None:
    """Write a tutorial sheet or an exam, and its solutions with a marking scheme."""
    from autograde.commands import paper

    request = paper.Request(chapters, minutes, seed, exam, heading, include or (), exclude or ())
    paper.paper(_here(), request, out)


@app.command()
def release(name: AnyName = None) -> None:
    """Write the student version of the published assignments, and the student pack."""
    from autograde.commands import release

    release.release(_here(), name)


@app.command(context_settings=_PASSES_OPTIONS_ON)
def lab(context: typer.Context) -> None:
    """Do the assignments in JupyterLab, which gets any further options."""
    from autograde.commands import jupyter

    jupyter.lab(_here(), context.args)


@app.command()
def grade(
    name: Name,
    path: Annotated[
        Path | None,
        typer.Argument(
            help="A folder with one folder a student, or an LMS download.",
            show_default="classroom/submitted",
        ),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Run unchanged work again too.")] = False,
    jobs: Annotated[
        int | None, typer.Option(min=1, help="Submissions at a time.", show_default="one a core")
    ] = None,
    times: Annotated[
        Path | None, typer.Option(help="A sheet with each submission's time, for late penalties.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let this work count even where later work is stored.")
    ] = False,
    no_sandbox: Annotated[
        bool, typer.Option("--no-sandbox", help="Run students' code with all your rights.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the code on this Dask cluster.")
    ] = None,
) -> None:
    """Grade submissions, and write the grades and each student's feedback."""
    from autograde.run import client

    course = _here()
    course.known(name)
    if not scheduler:
        client.start_server()
    from autograde.assignment.load import load_assignment
    from autograde.commands import grade

    mode: Literal["none"] | None = "none" if no_sandbox else None
    assignment = load_assignment(course, name)
    options = grade.Options(force, jobs, mode, scheduler, times, replace)
    grade.summarise(assignment, grade.grade(assignment, path, options).rows)


@app.command(context_settings=_PASSES_OPTIONS_ON)
def mark(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(help="The assignment to mark.", show_default=False)
    ] = None,
    tutor: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Give a tutor a link. Repeat it for more."),
    ] = None,
    new_links: Annotated[
        bool, typer.Option("--new-links", help="End all earlier links, and forget their tutors.")
    ] = False,
    ip: Annotated[
        str | None, typer.Option(help="The address to listen on.", show_default="127.0.0.1")
    ] = None,
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="Its port.", show_default="8100")
    ] = None,
    url: Annotated[
        str | None, typer.Option(help="Where a proxy offers the page, for the links to start with.")
    ] = None,
    no_browser: Annotated[bool, typer.Option("--no-browser", help="Only print the links.")] = False,
) -> None:
    """Open the marking page. Without NAME, formgrader, with any options for JupyterLab."""
    if name is None or name.startswith("-"):
        from autograde.commands import jupyter

        if tutor or new_links or url:
            raise CourseError("Say which assignment is to be marked: course mark NAME ...")
        given = [
            f"--{key}={value}" for key, value in (("ip", ip), ("port", port)) if value is not None
        ]
        others = [*filter(None, [name]), *context.args]
        return jupyter.mark(_here(), [*given, *["--no-browser"] * no_browser, *others])
    if context.args:
        raise CourseError(f"course mark NAME does not take {' '.join(context.args)}.")
    from autograde.commands import mark

    where = ip or mark.LOOPBACK, mark.PORT if port is None else port
    mark.mark(_here(), name, mark.Options(tutor or (), new_links, *where, url, not no_browser))


@app.command()
def export(
    name: Name,
    sheet: Annotated[Path, typer.Option(metavar="FILE", help="The sheet from the LMS.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save it, filled in.")],
    column: Annotated[
        str | None, typer.Option(help="The heading of the column for the grades, if it is unclear.")
    ] = None,
    maximum: Annotated[
        float | None, typer.Option(min=1e-6, help="The top grade, if the sheet does not say.")
    ] = None,
    partial: Annotated[
        bool, typer.Option("--partial", help="Also fill in scores that still lack manual marks.")
    ] = False,
    pass_percent: Annotated[
        float | None,
        typer.Option(min=0, max=100, help="ILIAS: set passed or failed at this share."),
    ] = None,
    feedback_folder: Annotated[
        str | None, typer.Option(help="ILIAS: a name for the top folder of the feedback zip.")
    ] = None,
) -> None:
    """Fill in the LMS's own sheet, and build the feedback zip that it takes back."""
    from autograde.commands import outputs
    from autograde.lms.system import ExportFlags

    flags = ExportFlags(column, maximum, partial, pass_percent, feedback_folder)
    outputs.export(_here(), name, sheet, out, flags)


@app.command()
def report(name: Name) -> None:
    """Write the class report and the list of similar work, and update grades and feedback."""
    from autograde.commands import outputs

    outputs.report(_here(), name)


@app.command()
def totals() -> None:
    """Write one table of each student's scores over the term, and say who is admitted."""
    from autograde.commands import term

    term.totals(_here())


@app.command()
def status() -> None:
    """Say who is graded, unmarked, missing and exported, and which command comes next."""
    from autograde.commands import term

    term.status(_here())


@app.command()
def forget(
    student: Annotated[str, typer.Argument(help="Their id in the grades, or their email.")],
    name: Annotated[
        str | None, typer.Argument(help="Only this assignment's submission.", show_default=False)
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say what would be removed.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask, even in a terminal.")] = False,
) -> None:
    """Withdraw one submission, or erase a person from every assignment."""
    from autograde.commands import forget

    forget.forget(_here(), student, name, dry_run, ask=not yes)


@app.command()
def new(name: Name) -> None:
    """Start an assignment of your own, from a master notebook and key that already work."""
    from autograde.commands import scaffold

    scaffold.new(_here(), name)


@app.command()
def check(name: AnyName = None) -> None:
    """Prove that an assignment grades as it should and leaks nothing."""
    from autograde.commands import check

    check.check(_here(), name)


@app.command()
def demo(name: AnyName = None) -> None:
    """Grade a small simulated class, apart from any real grades."""
    from autograde.commands import demo

    demo.demo(_here(), name)


def main() -> None:
    """Run a command, and turn the failures that the user can mend into a message."""
    # jsonschema, which nbformat imports, spends over a second on this optional grammar. Notebooks
    # do not use the formats that it checks.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    # Most of what a command allocates is imported code, which the collector would search in vain.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # no name is a reason to fail
    try:
        app()
    except (CourseError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = "The disk is full. Nothing was lost: free some space and run this again."
        elif isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}."
        Console(stderr=True, markup=False, highlight=False, emoji=False).print(
            f"Error: {message}", style="red", soft_wrap=True
        )
        sys.exit(1)
