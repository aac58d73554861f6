import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

from lessons_lib.models.transformer import SCHEMES, Transformer
from lessons_lib.positions import ALiBi
from lessons_lib.scoring import perplexity
from tests.models.transformer.samples import VERSE, scrambled

STORED = Path(__file__).parent / "stored" / "format_1.bin"  # seeded noise; never regenerated
IDS = [5, 200, 17, 5]


@pytest.mark.parametrize("position", SCHEMES)
def test_it_comes_back_the_same(position, tmp_path):
    model = scrambled(position, layers=2, context_length=np.int64(40))
    model.save(tmp_path / "내 모델.safetensors")
    loaded = Transformer.load(tmp_path / "내 모델.safetensors")
    assert (loaded.logits(IDS) == model.logits(IDS)).all()
    assert (loaded.context_length, loaded.end_id) == (40, model.end_id)
    assert loaded.tokenizer.encode(VERSE) == model.tokenizer.encode(VERSE)


def test_the_first_format_opens():
    model = Transformer.load(STORED)
    assert model.tokenizer.decode([279]) == "<|endoftext|>"
    from_pytorch = [-0.59854, -0.667663, -0.268811, -0.740019]
    assert_allclose(model.logits(range(40))[-1, :4], from_pytorch, atol=1e-5)
    assert model.trained_length is None


def test_the_first_format_with_a_trained_length_opens_and_keeps_it(tmp_path):
    model = Transformer.load(STORED.with_name("format_1_trained_length.bin"))  # the same noise
    assert (model.logits(IDS) == Transformer.load(STORED).logits(IDS)).all()
    assert perplexity(model, range(40)) == perplexity(model, range(40), max_length=8)
    model.save(tmp_path / "again")
    assert model.trained_length == Transformer.load(tmp_path / "again").trained_length == 8


def test_a_scheme_of_ones_own_must_be_given_again(tmp_path):
    model = scrambled(ALiBi(1.0))
    model.save(tmp_path / "model")
    with pytest.raises(ValueError, match="pass that as position="):
        Transformer.load(tmp_path / "model")
    loaded = Transformer.load(tmp_path / "model", position=ALiBi(1.0))
    assert (loaded.logits(IDS) == model.logits(IDS)).all()


@pytest.mark.parametrize("keep", [0, 7, 500, -1])
def test_a_cut_file_is_named(keep, tmp_path):
    (tmp_path / "cut").write_bytes(STORED.read_bytes()[:keep])
    with pytest.raises(ValueError, match=r"cannot load the model .*cut: it is damaged"):
        Transformer.load(tmp_path / "cut")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"settings": '{"position": "t5", "trained_length": 0}'}, "trained_length must be"),
        ({"format": "pt"}, "pass its folder to load_model"),
        ({"settings": "[1]"}, "damaged"),
        ({"tokenizer": "{}"}, "no tokenizer.json"),
        ({"settings": json.dumps({"position": "t5"})}, "layers must be"),
        (
            {
                "settings": json.dumps(
                    {"position": "t5", "layers": 2, "heads": 2, "context_length": 9}
                )
            },
            "'1.query'",
        ),
    ],
)
def test_other_files_are_refused(change, message, tmp_path):
    with safe_open(STORED, "numpy") as file:
        save_file(load_file(STORED), tmp_path / "other", file.metadata() | change)
    with pytest.raises(ValueError, match=message):
        Transformer.load(tmp_path / "other")


def test_a_missing_file_or_folder_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match="there is no file"):
        Transformer.load(tmp_path / "absent")
    with pytest.raises(OSError, match="cannot save to"):
        scrambled("none").save(tmp_path / "absent" / "model")
