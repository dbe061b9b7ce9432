"""Tests of the tests, for every assignment in solutions/."""

import ast
import re

import pytest

from autograde.authoring import verify
from benchmarks import mutants
from tests.support import COURSE, master_of


@pytest.fixture(params=COURSE.names())
def master(request):
    return master_of(request.param)


def test_every_kind_of_answer_gets_what_it_deserves(master):
    found = [problem for name in master.tests for problem in verify.problems(master, name, seeds=5)]
    assert not found, "\n".join(found)


def test_size_and_balance(master):
    exercises = master.key.exercises.values()
    assert len(exercises) >= 8
    points = {exercise: sum(exercise.aspects.values()) for exercise in exercises}
    assert sum(points[e] for e in exercises if e.transfer) >= 0.6 * sum(points.values())
    assert [e.name for e in exercises if len(e._mistakes) < 3 or len(e._alternatives) < 2] == []
    assert sum(len(e._mistakes) for e in exercises) >= 25
    assert [e.name for e in exercises if not e.transfer and not e.forbidden] == []


def test_experiment_and_written_questions(master):
    assert any("plt." in slot.source for slot in master.slots if slot.kind == "experiment")
    written = [slot for slot in master.slots if slot.kind == "written"]
    assert len(written) in (1, 2)
    assert all("Rubric" in slot.source and slot.released == "YOUR ANSWER HERE" for slot in written)
    assert master.slots[-1].source == "check.summary()"


def test_prompts_are_plain_markdown(master):
    prompts = "\n".join(slot.released for slot in master.slots if slot.cell_type == "markdown")
    assert not re.findall(r"^(?::::|```\{).*|\{\w+\}`|<(?:div|details|span)", prompts, flags=re.M)


def test_no_exercise_depends_on_another(master):
    for name, slot in master.answers.items():
        nodes = list(ast.walk(ast.parse(slot.source)))
        used = {node.id for node in nodes if isinstance(node, ast.Name)}
        used -= {node.arg for node in nodes if isinstance(node, ast.arg)}
        assert not used & (set(master.answers) - {name}), name


def test_mechanical_mutants_lose_points(master):
    tally = mutants.tally(master)
    assert tally.rate >= 0.98, "\n".join(tally.missed)
    assert set(tally.equivalent) == set(master.key.names.get("EQUIVALENT_MUTANTS", {}))
