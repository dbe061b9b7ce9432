import pytest

from tests.key.support import MANUALS_KEY, key_of


@pytest.fixture(scope="session")
def key(tmp_path_factory):
    """The examples of docs/keys.md."""
    return key_of(tmp_path_factory.mktemp("course"), MANUALS_KEY)
