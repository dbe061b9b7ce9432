"""Everyday damage to a correct submission, and the fair result for each."""

import base64
import copy
import textwrap
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from autograde.authoring import simulate
from tests.intake.handed_in import tarred, zipped
from tests.support import FULL, PS4, add_cell, blank, cell_of, code_cell, dump, solved

TARGET, WORTH = "balanced_loss", 4
FILE = f"{PS4}.ipynb"
SLEEP = "import time\nwhile True:\n    time.sleep(0.1)"
HOARD = "kept = []\nfor _ in range(60):\n    kept.append(bytes(10**8))\nraise MemoryError"


@dataclass(frozen=True)
class Accident:
    damage: Callable  # edits a correct notebook in place, or returns the files handed in
    score: float | None  # the automatic score, or None if the work is unreadable
    note: str  # a part of the note
    shows_when_run: bool  # the score or the note cannot be told without running the code

    def files(self):
        notebook = copy.deepcopy(solved())
        return self.damage(notebook) or {FILE: notebook}


ACCIDENTS = {}


def accident(score=FULL, note="", shows_when_run=False):
    def register(damage):
        ACCIDENTS[damage.__name__] = Accident(damage, score, note, shows_when_run)

    return register


def at(notebook, name):
    return notebook["cells"].index(cell_of(notebook, name))


def remove(notebook, name):
    return notebook["cells"].pop(at(notebook, name))


def within_answer(notebook, code):
    cell = cell_of(notebook, TARGET)
    first = "    z = X @ w + b\n"
    assert first in cell["source"]
    cell["source"] = cell["source"].replace(first, textwrap.indent(code, "    ") + "\n" + first)


def scratch(notebook, code):
    add_cell(notebook, code)


def split_answer(notebook, before, keep_metadata):
    cell = cell_of(notebook, TARGET)
    cut = cell["source"].index(before)
    lower = {**cell, "id": "lower"} if keep_metadata else code_cell("")
    cell["source"], lower["source"] = cell["source"][:cut], cell["source"][cut:]
    notebook["cells"].insert(at(notebook, TARGET) + 1, lower)


def merge(notebook, *names, into):
    text = "\n\n".join(cell_of(notebook, name)["source"] for name in names)
    for name in set(names) - {into}:
        remove(notebook, name)
    cell_of(notebook, into)["source"] = text


WRONG = f"def {TARGET}(w, b, X, y):\n    return 0.0, w, 0.0"

# Cells


@accident()
def nothing(nb):
    pass


@accident(note="Duplicated")
def every_cell_twice(nb):
    nb["cells"] = [twin for cell in nb["cells"] for twin in (cell, cell)]


@accident(note="Duplicated")
def blank_copy_below_the_answer(nb):
    nb["cells"].insert(at(nb, TARGET) + 1, cell_of(blank(), TARGET))


@accident(note="defined in more than one way")
def first_attempt_kept_above(nb):
    nb["cells"].insert(at(nb, TARGET), {**cell_of(nb, TARGET), "source": WRONG})


@accident(FULL - WORTH, "last one above its check")
def wrong_copy_below_the_answer(nb):
    add_cell(nb, WRONG, above=f"{TARGET}_check")


@accident(note="last one above its check")
def redefined_for_play_further_down(nb):
    add_cell(nb, WRONG, above="hand_in")


@accident(note="outside their cells")
def answer_in_a_later_cell(nb):
    add_cell(nb, cell_of(nb, TARGET)["source"], above="hand_in")
    cell_of(nb, TARGET)["source"] = cell_of(blank(), TARGET)["source"]


@accident(note="outside their cells")
def answer_above_its_blank(nb):
    add_cell(nb, cell_of(nb, TARGET)["source"])
    cell_of(nb, TARGET)["source"] = cell_of(blank(), TARGET)["source"]


@accident()
def helper_defined_further_down(nb):
    within_answer(nb, "later()")
    add_cell(nb, "def later():\n    pass", above="hand_in")


@accident()
def helper_name_reused_further_down(nb):
    within_answer(nb, "assert helper() == 1")
    add_cell(nb, "def helper():\n    return 1")
    add_cell(nb, "def helper():\n    return 2", above="hand_in")


@accident(note="Split")
def split_inside_the_function(nb):
    split_answer(nb, "    loss =", keep_metadata=False)


@accident(note="Split")
def split_below_the_signature(nb):
    split_answer(nb, '    """', keep_metadata=True)


@accident(note="Missing")
def merged_with_its_test(nb):
    merge(nb, TARGET, f"{TARGET}_check", into=TARGET)


@accident(note="outside their cells")
def merged_into_its_test(nb):
    merge(nb, TARGET, f"{TARGET}_check", into=f"{TARGET}_check")


@accident(note="Missing")
def merged_with_its_prompt(nb):
    merge(nb, f"{TARGET}_prompt", TARGET, into=TARGET)


@accident(note="run as code")
def merged_into_its_prompt(nb):
    merge(nb, f"{TARGET}_prompt", TARGET, into=f"{TARGET}_prompt")


@accident(note="outside their cells")
def two_answers_in_the_later_cell(nb):
    merge(nb, "sigmoid", TARGET, into=TARGET)


@accident(note="Moved")
def cells_in_reverse(nb):
    nb["cells"].reverse()


@accident(note="Missing")
def only_the_answers_left(nb):
    nb["cells"] = [cell for cell in nb["cells"] if cell["metadata"]["nbgrader"]["solution"]]


@accident(FULL - WORTH, "Missing")
def answer_deleted(nb):
    remove(nb, TARGET)


@accident(note="run as code")
def answer_as_markdown(nb):
    cell_of(nb, TARGET)["cell_type"] = "markdown"


@accident(note="run as code")
def answer_and_helper_as_raw(nb):
    within_answer(nb, "helper()")
    add_cell(nb, "def helper():\n    pass")
    for cell in nb["cells"][at(nb, TARGET) - 1 : at(nb, TARGET) + 1]:
        cell["cell_type"] = "raw"


@accident(note="read-only")
def everything_as_code(nb):
    for cell in nb["cells"]:
        cell["cell_type"] = "code"


@accident(note="read-only")
def test_commented_out(nb):
    cell_of(nb, f"{TARGET}_check")["source"] = '# check("balanced_loss")'


@accident(note="read-only")
def import_added_to_the_setup(nb):
    cell_of(nb, "setup")["source"] += "\nimport math"
    within_answer(nb, "math.sqrt(2)")


@accident(note="read-only")
def experiment_from_an_older_release(nb):
    cell_of(nb, "experiment")["source"] += "\nwhile True:\n    pass"


@accident(FULL - WORTH)
def wrong_answer_with_tests_tagged_to_skip(nb):
    cell_of(nb, TARGET)["source"] = WRONG
    for cell in nb["cells"]:
        cell["metadata"]["tags"] = ["skip-execution"]
        cell["metadata"]["nbgrader"]["points"] = 100


@accident(note="without their metadata")
def metadata_and_ids_stripped(nb):
    for cell in nb["cells"]:
        cell["metadata"] = {}
        del cell["id"]


@accident(note="without their metadata")
def answer_cell_lost_its_metadata(nb):
    cell_of(nb, TARGET)["metadata"] = {}


@accident(note="from elsewhere")
def cell_from_another_assignment(nb):
    add_cell(nb, "def old():\n    pass")
    nb["cells"][at(nb, TARGET) - 1]["metadata"] = {
        "nbgrader": {"grade_id": "old", "solution": True}
    }


@accident()
def saved_by_colab_with_another_kernel(nb):
    nb |= {"nbformat_minor": 0, "metadata": {"kernelspec": {"name": "conda-env-ml"}}}
    for cell in nb["cells"]:
        cell["metadata"]["id"] = cell.pop("id")
        cell["metadata"]["nbgrader"]["schema_version"] = 1


@accident()
def nonsense_in_the_structure(nb):
    nb["cells"] += [None, 7, {"source": {"a": 1}, "metadata": [], "attachments": 3}]
    add_cell(nb, "# \0")
    return {FILE: dump(nb).replace(b"\\u0000", b"\\u0000\\ud800")}


# Files


@accident(note="found as")
def renamed_in_a_folder(nb):
    return {f"hand in/{PS4} (1).ipynb": nb, "notes.docx": b"PK\3\4", "data.csv": b"1,2"}


@accident(note="found as")
def text_extension(nb):
    return {f"{PS4}.txt": nb}


@accident(note="found as")
def no_extension(nb):
    return {"homework": nb}


@accident(note="found as")
def zipped_with_litter(nb):
    return {"work.zip": zipped({FILE: dump(nb), f"__MACOSX/._{FILE}": b"\0\5"})}


@accident(note="Python file")
def exported_as_a_script(nb):
    code = [cell["source"] for cell in nb["cells"] if cell["cell_type"] == "code"]
    return {f"{PS4}.py": "\n\n# In[ ]:\n\n".join(code)}


@accident(note="Python file")
def script_beside_the_untouched_notebook(nb):
    code = [cell["source"] for cell in nb["cells"] if cell["cell_type"] == "code"]
    return {FILE: blank(), f"{PS4}.py": "\n\n".join(code)}


@accident()
def identical_backup(nb):
    return {FILE: nb, f"{PS4}-Copy1.ipynb": nb, f".ipynb_checkpoints/{FILE}": blank()}


@accident(note="differs from it")
def work_is_in_the_copy(nb):
    return {FILE: blank(), f"{PS4}-Copy1.ipynb": nb}


@accident(note="is empty")
def only_the_checkpoint_survives(nb):
    return {FILE: b"", f".ipynb_checkpoints/{PS4}-checkpoint.ipynb": nb}


@accident(note="byte order mark")
def byte_order_mark(nb):
    return {FILE: b"\xef\xbb\xbf" + dump(nb)}


@accident(note="UTF-16")
def saved_by_powershell(nb):
    return {FILE: dump(nb).decode().encode("utf-16")}


@accident(note="WINDOWS-1252")
def windows_code_page(nb):
    return {FILE: dump(add_cell(nb, "# Übung")).decode().encode("cp1252", "replace")}


@accident()
def windows_line_ends_and_other_scripts(nb):
    add_cell(nb, "# 山田 🙂\nη = 0.1; λ = 2")
    for cell in nb["cells"]:
        cell["source"] = cell["source"].replace("\n", "\r\n")
    return {FILE: dump(nb).replace(b"\n", b"\r\n")}


@accident(note="merge markers")
def conflict_about_a_count(nb):
    line = b' "nbformat": 4,\n'
    return {
        FILE: dump(nb).replace(line, b"<<<<<<< HEAD\n%s=======\n%s>>>>>>> b\n" % (line, line[1:]))
    }


@accident(note="other side of the merge")
def conflict_between_blank_and_answer(nb):
    cell, empty = cell_of(nb, TARGET), "".join(cell_of(blank(), TARGET)["source"])
    cell["source"] = f"<<<<<<< local\n{empty}\n=======\n{cell['source']}\n>>>>>>> remote\n"


@accident()
def stray_modules_and_a_helper_module(nb):
    within_answer(nb, "import mine, statistics\nmine.help_me(statistics.mean)")
    helpers = {"mine.py": "def help_me(f):\n    pass", "numpy.py": "x = 1", "statistics.py": ""}
    return {FILE: nb, **helpers}


@accident(None, "cut off")
def truncated(nb):
    return {FILE: dump(nb)[:9000]}


@accident(None, "is empty")
def empty_file(nb):
    return {FILE: b""}


@accident(None, "web page")
def web_page(nb):
    return {FILE: "<!DOCTYPE html><pre>def sigmoid(z): ...</pre>"}


@accident(None, "PDF")
def printed_to_pdf(nb):
    return {f"{PS4}.pdf": b"%PDF-1.7\n\xe2\xe3"}


@accident(None, "does not belong")
def another_assignment(nb):
    return {FILE: dump(nb).replace(PS4.encode(), b"ps0_other")}


@accident(None, "100 levels")
def nested_deeply(nb):
    return {FILE: b'{"cells": [], "metadata": ' + b"[" * 200 + b"]" * 200 + b"}"}


@accident(None, "100 levels")
def nested_beyond_the_stack(nb):
    return {FILE: b'{"a":' * 100_000}


@accident(None, "larger than 2 MB")
def oversized(nb):
    return {FILE: dump(nb) + b" " * 2**21}


@accident(None, "2,000 cells")
def too_many_cells(nb):
    nb["cells"] += [code_cell("1")] * 2000


@accident(None, "leads out of its folder")
def zip_that_escapes(nb):
    return {"work.zip": zipped({f"../{FILE}": dump(nb)})}


# Running

for name, (code, score, note) in {
    "sleeps_for_ever": (SLEEP, FULL - WORTH, "more than 4 seconds"),
    "swallows_interrupts": (
        "import time\nwhile True:\n    try: time.sleep(1)\n    except BaseException: pass",
        FULL - WORTH,
        "more than 4 seconds",
    ),
    "prints_for_ever": ("while True:\n    print('x' * 999)", FULL - WORTH, "more than 4 seconds"),
    "hoards_memory": (
        f"global kept\n{HOARD}",
        FULL - WORTH,
        "memory",
    ),
    "ends_the_process": ("import os\nos._exit(1)", FULL - WORTH, "crashed"),
    "crashes_in_native_code": ("import ctypes\nctypes.string_at(0)", FULL - WORTH, "crashed"),
    "calls_exit": ("import sys\nsys.exit()", FULL - WORTH, ""),
    "raises_an_interrupt": ("raise KeyboardInterrupt", FULL - WORTH, "interrupted"),
    "asks_for_input": ("input()", FULL - WORTH, ""),
    "recurses": (f"{TARGET}(w, b, X, y)", FULL - WORTH, ""),
    "returns_an_endless_generator": (
        "import itertools\nreturn itertools.count()",
        FULL - WORTH,
        "",
    ),
    "has_a_syntax_error": ("if True print(1)", FULL - WORTH, "not valid Python"),
    "has_an_open_bracket": ("print((1,", FULL - WORTH, "not valid Python"),
    "warns": ("import warnings\nwarnings.warn('hm')\nnp.exp(1000.0)", FULL, ""),
    "writes_to_stderr": ("import os, sys\nprint(1, file=sys.stderr)\nos.write(1, b'{}')", FULL, ""),
    "prints_a_lot": ("for i in range(1500):\n    print(i)", FULL, ""),
    "plots": ("plt.plot([0, 1])\nplt.show()", FULL, ""),
    "clears_output": ("from IPython.display import clear_output\nclear_output()", FULL, ""),
    "changes_folder": ("import os\nos.chdir('/')", FULL, ""),
    "uses_a_magic": ("%time unused = 1\n!echo hello", FULL, ""),
}.items():
    damage = partial(within_answer, code=code)
    ACCIDENTS[f"answer_{name}"] = Accident(damage, score, note, shows_when_run=True)

for name, (code, note) in {
    "sleeps_for_ever": (SLEEP, "more than 4 seconds"),
    "ends_the_process": ("import os\nos._exit(0)", "crashed"),
    "hoards_memory": (
        HOARD,
        "memory",
    ),
    "calls_exit": ("exit()\nquit()\nraise SystemExit", "was skipped"),
    "uses_magics": (
        "%pip install x\n%matplotlib inline\n!ls\n%cd ..\nnp.sum?\n%load_ext autoreload",
        "",
    ),
    "is_a_shell_script": ("%%bash\necho hello", ""),
    "makes_warnings_errors": (
        "import warnings\nwarnings.simplefilter('error')\nnp.seterr(all='raise')",
        "",
    ),
    "shadows_the_checker": ("check = 5", ""),
    "is_prose": ("I don't know what (to put here", "not valid Python"),
    "replaces_stdout": ("import sys\nsys.stdout.close()\nsys.stdout = None", ""),
}.items():
    damage = partial(scratch, code=code)
    ACCIDENTS[f"scratch_{name}"] = Accident(damage, FULL, note, shows_when_run=True)


@accident(note="failed and was skipped", shows_when_run=True)
def failing_statements_around_the_answer(nb):
    cell = cell_of(nb, TARGET)
    cell["source"] = f"from google.colab import files\nprint('a'\n{cell['source']}\nx = input()"


@accident()
def answer_under_a_cell_magic(nb):
    cell_of(nb, TARGET)["source"] = "%%time\n" + cell_of(nb, TARGET)["source"]


@accident(note="only what its functions need", shows_when_run=True)
def many_endless_scratch_cells(nb):
    within_answer(nb, "assert TINY > 0")
    for _ in range(50):
        add_cell(nb, SLEEP)
    add_cell(nb, "kind = float\nTINY = np.finfo(kind).eps")


@accident(FULL - WORTH, shows_when_run=True)
def builtin_shadowed_that_one_answer_uses(nb):
    within_answer(nb, "max(1, 2)")
    add_cell(nb, "max = 10")


@accident(2 + 3 + 3 + 2 + 3, shows_when_run=True)  # the last answer does without NumPy
def np_shadowed_after_four_answers(nb):
    add_cell(nb, "np = 100")


# Written answers


@accident(note="written answer")
def written_answer_in_a_new_cell(nb):
    nb["cells"][at(nb, "question_1")] = {"cell_type": "markdown", "source": simulate.WRITTEN}


@accident(note="written answer")
def written_answer_below_the_placeholder(nb):
    cell_of(nb, "question_1")["source"] = "YOUR ANSWER HERE"
    nb["cells"].insert(
        at(nb, "question_1") + 1, {"cell_type": "markdown", "source": simulate.WRITTEN}
    )


@accident(note="written answer")
def written_answer_merged_into_its_prompt(nb):
    merge(nb, "question_1_prompt", "question_1", into="question_1_prompt")


@accident(note="without their metadata")
def first_written_cell_reused_for_the_second(nb):
    nb["cells"][at(nb, "question_2")] = cell_of(nb, "question_1")


@accident()
def long_comments_and_a_look_at_the_experiment(nb):
    add_cell(nb, "pass")
    add_cell(nb, "# x = 1\n\n" * 500 + "print(1)")
    add_cell(nb, "print(w_fit[:3])", above="question_1_prompt")


@accident(note="work.tar.gz")
def in_a_tar_archive(notebook):
    return {"work.tar.gz": tarred({"homework.ipynb": notebook})}


@accident(score=None, note="is not a tar archive, or is cut off")
def in_a_tar_archive_that_is_cut_off(notebook):
    return {"work.tgz": tarred({"homework.ipynb": notebook})[:2000]}


@accident(note="Stray text after the end")
def text_after_the_notebook(notebook):
    return {FILE: dump(notebook) + b'\n "nbformat": 4\n}\n'}


@accident(shows_when_run=True)
def breakpoint_in_an_answer(notebook):
    within_answer(notebook, "breakpoint()")


@accident(note="import absent", shows_when_run=True)
def two_imports_on_a_line_and_one_is_absent(notebook):
    scratch(notebook, "import absent, cmath")
    within_answer(notebook, "cmath.sqrt(4)")


@accident()
def an_answers_name_is_used_for_a_number_at_the_end(notebook):
    notebook["cells"].insert(-1, code_cell(f"{TARGET} = 0.25"))


@accident()
def photo_pasted_in_colab(notebook):
    photo = base64.b64encode(bytes(900_000)).decode()
    source = f"![sketch](data:image/png;base64,{photo})"
    notebook["cells"].insert(1, {"cell_type": "markdown", "metadata": {}, "source": source})
