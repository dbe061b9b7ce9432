import pytest

from autograde.course.settings import Limits
from autograde.errors import CourseError
from autograde.run import client
from autograde.run.job import Sandbox


@pytest.fixture(params=["namespaces", "landlock", "none"])
def any_mode(request):
    try:
        with client.connect(Sandbox(request.param, ()), Limits()):
            return request.param
    except CourseError as error:
        pytest.skip(f"This machine cannot confine with {request.param}: {error}")
