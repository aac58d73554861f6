"""What a lesson shows is what runs, or else its caption names the tuned twin that does."""

import ast
import inspect
import sys
import textwrap

import numpy as np
import pytest

from lessons_lib import attention, sampling
from lessons_lib._checks import TUNED_TWINS, entrance_to
from lessons_lib._language import speaking
from lessons_lib.models import tiny
from lessons_lib.positions import rope, rotate_pairs
from lessons_lib.text import load_corpus
from lessons_lib.views.source import source_view
from tests.entrances.calls import good_call, instances, labels, use
from tests.models.checkpoints import write_model
from tools.notebooks import LESSONS, listings, read

pytestmark = pytest.mark.filterwarnings("ignore")


def trace(work, *arguments):
    """The (module, qualified name) of each function that `work` runs."""
    ran, before = set(), sys.gettrace()

    def note(frame, *_):
        name = frame.f_code.co_qualname
        if name.startswith("__create_fn__"):  # a dataclass's own method
            name = type(frame.f_locals.get("self")).__qualname__
        ran.add((frame.f_globals.get("__name__"), name))

    sys.settrace(note)
    try:
        work(*arguments)
    finally:
        sys.settrace(before)
    return ran


def is_in(code, ran):
    """Whether that function ran, or any function of that class or module."""
    if inspect.ismodule(code):
        return any(module == code.__name__ for module, _ in ran)
    inside = f"{code.__qualname__}."
    return any(module == code.__module__ and f"{name}.".startswith(inside) for module, name in ran)


def use_and_read_on(function, arguments):
    result = use(function, arguments)
    if hasattr(result, "start") and hasattr(result, "logits"):  # a model runs when it is asked
        result.logits([0, 1])
    if hasattr(result, "batches"):
        result[0]


@pytest.fixture(scope="module")
def traces(special, tmp_path_factory):
    """{a public name: its callable, and all that a good call of it runs}"""
    # A short text takes another path than a long one, and a tokenizer remembers the words it met.
    special = special | {
        "BPETokenizer.encode": {"text": load_corpus("korean")},
        "UnigramTokenizer.encode": {"text": load_corpus("korean")},
        "WordPieceTokenizer.encode": {"text": "abbb"},
    }
    instances.cache_clear()  # a constraint remembers the masks that other tests asked for
    under_the_views = (label for label in labels() if not label.startswith(("views", "widgets")))
    calls = {label: good_call(label, special) for label in under_the_views}
    model = special["training_map_widget"]["history"][0].model
    lesson_08 = {
        "model": model,
        "windows": instances()["TokenWindows"],
        "rng": np.random.default_rng(0),
    }
    calls["models.tiny.train"] = tiny.train, lesson_08
    for kind in ("gpt2", "llama"):
        folder = write_model(tmp_path_factory.mktemp(kind), kind)
        calls[f"models.load_model({kind})"] = calls["models.load_model"][0], {"source": folder}
    return {label: (call[0], trace(use_and_read_on, *call)) for label, call in calls.items()}


def false_entrances(traces):
    """Each entrance that runs neither what `show_source` lists for it nor a declared twin."""
    for label, (function, ran) in traces.items():
        entrance = function.__init__ if isinstance(function, type) else function
        plain = inspect.unwrap(entrance)
        if hasattr(entrance, "__wrapped__") and not is_in(plain, ran):
            twin = TUNED_TWINS.get(plain, {}).get(entrance.__qualname__)
            if twin is None or not is_in(twin, ran):
                yield label


def test_each_entrance_runs_what_it_shows_or_the_twin_that_it_names(traces):
    assert list(false_entrances(traces)) == []


def test_an_entrance_that_only_repeats_its_plain_version_is_noticed():
    @entrance_to(sampling.plain.greedy)
    def greedy(logits):
        return logits.index(max(logits))

    assert list(false_entrances({"copy": (greedy, trace(greedy, [1, 2]))})) == ["copy"]


def names_used(source):
    """The names that the code uses, other than to show their source."""
    nodes = list(ast.walk(ast.parse(textwrap.dedent(source))))
    shown = [
        n.args[0] for n in nodes if isinstance(n, ast.Call) and "show_source" in ast.dump(n.func)
    ]
    return {node.id for node in nodes if isinstance(node, ast.Name) and node not in shown}


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_each_listing_runs_or_its_caption_names_the_twin_that_does(path, traces):
    cells = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "code")
    plains = [inspect.unwrap(shown) for shown in listings(path)]
    used = names_used(cells)
    for plain in plains:
        twins = TUNED_TWINS.get(plain, {})
        for entrance, twin in twins.items():
            under_it = (ran for _, ran in traces.values() if entrance in {name for _, name in ran})
            assert any(is_in(twin, ran) for ran in under_it), f"{entrance} never runs {twin}"
            caption = repr(source_view(plain)).partition("from lessons_lib")[2]
            assert f"{entrance} runs a tuned twin" in caption
            assert twin.__name__ in caption
        if not twins and not any(is_in(plain, ran) for _, ran in traces.values()):
            # No entrance stands in front of it, so the lesson must run it itself.
            assert plain.__name__.rpartition(".")[2] in used, f"nothing runs {plain}"


@pytest.mark.extended
def test_the_caption_names_the_twin_in_korean_too():
    with speaking("ko"):
        caption = repr(source_view(sampling.filtered_probs))
    assert "sample에서는 이 코드 대신" in caption
    assert "최적화 버전이 실행됩니다: lessons_lib.sampling.filters_fast.drawn" in caption


@pytest.mark.parametrize("kind", ["GPT2", "Llama"])
def test_a_model_runs_the_attend_of_lesson_09_when_it_is_given_it(kind):
    model = instances()[kind]
    assert not is_in(attention.plain.attend, trace(model.logits, [0, 1]))
    given = model.replace(attend=attention.attend)
    assert is_in(attention.plain.attend, trace(given.logits, [0, 1]))
    assert given.logits([0, 1]) == pytest.approx(model.logits([0, 1]), abs=1e-4)


def test_a_llama_with_another_position_runs_the_rotation_and_the_attend_of_the_lessons():
    moved = instances()["Llama"].replace(position=lambda x, at: rope(x, at + 9, layout="half"))
    ran = trace(moved.logits, [0, 1])
    assert is_in(inspect.unwrap(rotate_pairs), ran)
    assert is_in(attention.plain.attend, ran)
