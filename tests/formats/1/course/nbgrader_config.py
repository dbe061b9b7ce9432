"""Points nbgrader's own commands, formgrader and the exchange at this course folder."""

from pathlib import Path

from autograde.record import find_alembic

find_alembic()
root = Path(__file__).resolve().parent
(root / "classroom").mkdir(exist_ok=True)

c = get_config()  # noqa: F821

# On JupyterHub, give each course on the exchange an id of its own.
c.CourseDirectory.course_id = "probability-to-classifiers"
c.CourseDirectory.root = str(root)
c.CourseDirectory.db_url = f"sqlite:///{root / 'classroom' / 'gradebook.db'}"
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "classroom/release"
c.CourseDirectory.submitted_directory = "classroom/submitted"
c.CourseDirectory.autograded_directory = "classroom/autograded"
c.CourseDirectory.feedback_directory = "classroom/feedback"

# A resubmission replaces the collected one.
c.ExchangeCollect.update = True

# The notebooks for marking show the rubrics. Keep those out of feedback that nbgrader makes.
c.ClearMarkScheme.enforce_metadata = False
c.GenerateFeedback.preprocessors = [
    "nbgrader.preprocessors.GetGrades",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbconvert.preprocessors.CSSHTMLHeaderPreprocessor",
]
