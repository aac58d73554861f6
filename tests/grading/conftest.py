import sys

import pytest

from lessons_lib.grading.running.worker import _Line
from tests.grading.term import Term


@pytest.fixture
def term(tmp_path, monkeypatch):
    return Term(tmp_path, monkeypatch)


@pytest.fixture(autouse=True, scope="package")
def unconfined_on_windows():
    """The tests' own notebooks are harmless, and Windows can run them in no other way."""
    with pytest.MonkeyPatch.context() as patch:
        if sys.platform == "win32":
            patch.setattr("lessons_lib.grading.running.confinement.require", lambda *_: None)
            send = _Line.send

            def unconfined(line, request):
                send(line, (request[0], False) if isinstance(request, tuple) else request)

            patch.setattr(_Line, "send", unconfined)
        yield
