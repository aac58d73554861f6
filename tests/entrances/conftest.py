import pytest

from tests.entrances.calls import by_call


@pytest.fixture(scope="package")
def special(tmp_path_factory):
    return by_call(tmp_path_factory.mktemp("entrances"))
