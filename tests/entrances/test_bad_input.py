"""Every public name checks its input: each argument in turn gets each bad value."""

import math
import traceback
from typing import Any

import pytest

from lessons_lib.sampling import keep_top_k, plain
from tests.entrances.calls import good_call, labels, parameters, use

pytestmark = pytest.mark.filterwarnings("ignore")

NOTHING_USEFUL = object()
ODD = [NOTHING_USEFUL, None, "odd", -1, 2.5, math.nan, [], {}, [NOTHING_USEFUL]]


def must_refuse(hint, value):
    """The other odd values may be good ones, such as None for a title."""
    if value is NOTHING_USEFUL:
        return hint not in (bool, object, Any)
    if hint in (int, int | None):
        return value in (-1, 2.5)
    return hint in (float, float | None) and value is math.nan


def faults(function, arguments):
    """Each odd value that gets through, or that fails with an error that we did not word."""
    for name, parameter in parameters(function).items():
        hint = parameter.annotation
        for value in ODD if hint is not bool else []:
            if (value == "odd" and hint in (str, str | None)) or value is parameter.default:
                continue
            try:
                use(function, arguments | {name: value})
            except Exception as error:
                origin = traceback.extract_tb(error.__traceback__)[-1]
                worded = "lessons_lib" in origin.filename and origin.line.startswith("raise")
                if not (worded and isinstance(error, ValueError | OSError)):
                    yield f"{name}={value!r:.20}: {error!r:.90}"
            else:
                if must_refuse(hint, value):
                    yield f"{name}={value!r:.20}: accepted"


@pytest.mark.parametrize("label", labels())
def test_it_refuses_bad_input_in_its_own_words(label, special, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    function, arguments = good_call(label, special)
    use(function, arguments)
    found = list(faults(function, arguments))
    assert not found, "\n".join(found)


def test_the_plain_function_behind_an_entrance_would_fail(special):
    _, arguments = good_call("sampling.keep_top_k", special)
    arguments["logits"] = plain.softmax(arguments["logits"])
    assert "k=-1: accepted" in faults(plain.keep_top_k, arguments)
    with pytest.raises(ValueError, match="k must be a whole number, 1 or more, not -1"):
        keep_top_k([1.0, 2.0], -1)
