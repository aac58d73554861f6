"""Our forward passes beside those of transformers, in float32."""

import json
from copy import deepcopy
from unicodedata import normalize

import numpy as np
import pytest
import tokenizers
from numpy.testing import assert_allclose
from safetensors.numpy import load_file, save_file

from lessons_lib.generation import generate
from lessons_lib.models import load_model
from lessons_lib.models.remembering import RememberingModel
from lessons_lib.text import load_held_out
from lessons_lib.tokenization import BPETokenizer
from tests.models.checkpoints import (
    CONFIGS,
    CONTEXT,
    IGNORED,
    VOCAB,
    write_generation_config,
    write_model,
    write_tokenizer,
)

pytestmark = pytest.mark.extended
both_kinds = pytest.mark.parametrize("kind", ["gpt2", "llama"])
IDS = list(b"Once upon a time there was")
every_kind = pytest.mark.parametrize("kind", CONFIGS)
TRAINED = "original_max_position_embeddings"
YARN = {"rope_type": "yarn", "factor": 4.0, TRAINED: 40}
LLAMA3 = YARN | {"rope_type": "llama3", "low_freq_factor": 1.0, "high_freq_factor": 4.0}
WINDOW = {"use_sliding_window": True, "sliding_window": 4, "max_window_layers": 1}
PUBLISHED_QWEN = WINDOW | {
    "use_sliding_window": False,
    "attention_dropout": 0.0,
    "hidden_act": "silu",
    "rope_scaling": None,
    "rope_theta": 1000000,
    "torch_dtype": "float32",
}


def assert_agree(ours, theirs, ids, torch, *, n_greedy):
    with torch.no_grad():
        logits = theirs(torch.tensor([ids])).logits[0].numpy()
        greedy = theirs.generate(
            torch.tensor([ids]), max_new_tokens=n_greedy, do_sample=False, eos_token_id=None
        )[0, len(ids) :].tolist()
    assert_allclose(ours.logits(ids), logits, atol=1e-3, rtol=0)
    assert list(generate(ours, ids, max_new_tokens=n_greedy, temperature=0)) == greedy


@pytest.mark.parametrize("repo_id", ["distilbert/distilgpt2", "HuggingFaceTB/SmolLM2-135M"])
def test_the_real_models(repo_id, hub_file, torch, transformers):
    hub_file(repo_id, "config.json")
    tokenizer_file = hub_file(repo_id, "tokenizer.json")
    folder = hub_file(repo_id, "model.safetensors").parent
    ours = load_model(repo_id)
    text = load_held_out("korean")[:20] + "\n" + load_held_out("english")[:400]
    ids = ours.tokenizer.encode(text)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(tokenizer_file))
    assert ids == tokenizer.encode(text, add_special_tokens=False)
    theirs = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    assert_agree(ours, theirs, ids, torch, n_greedy=32)


@pytest.mark.parametrize(
    ("kind", "settings", "dtype"),
    [
        ("gpt2", {}, "float32"),
        ("gpt2", {"n_inner": None, "tie_word_embeddings": False}, "float16"),
        (
            "gpt2",
            {"activation_function": "gelu_pytorch_tanh", "layer_norm_epsilon": 1.0},
            "float32",
        ),
        ("gpt2", {"activation_function": "gelu_fast", "reorder_and_upcast_attn": True}, "bfloat16"),
        ("llama", {}, "float32"),
        ("llama", {"num_key_value_heads": 4, "tie_word_embeddings": False}, "bfloat16"),
        ("llama", {"num_key_value_heads": 1, "head_dim": 10, "rms_norm_eps": 0.1}, "float16"),
        ("llama", {"rope_theta": 50.0, "hidden_act": "swish"}, "float32"),
        ("llama", {"rope_scaling": {"rope_type": "linear", "factor": 3.0}}, "float32"),
        ("llama", {"attention_bias": True}, "float32"),
        ("llama", {"head_dim": 16, "rope_scaling": LLAMA3}, "bfloat16"),
        ("qwen2", {}, "bfloat16"),
        ("qwen2", {"tie_word_embeddings": False, "head_dim": 16, "rope_scaling": YARN}, "float32"),
        ("qwen3", {"head_dim": 16, "rms_norm_eps": 0.1}, "bfloat16"),
        ("qwen3", {"tie_word_embeddings": False, "attention_bias": True}, "float32"),
        ("qwen3", {"head_dim": 128, "rope_scaling": YARN}, "float32"),
    ],
)
def test_tiny_variants_saved_in_shards(kind, settings, dtype, tmp_path, torch, transformers):
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=VOCAB,
        bos_token_id=256,
        eos_token_id=256,
        **deepcopy(CONFIGS[kind] | settings),
    )
    torch.manual_seed(0)
    built = transformers.AutoModelForCausalLM.from_config(config)
    for parameter in built.parameters():  # a fresh model's biases are 0 and its norms 1
        torch.nn.init.normal_(parameter, std=0.5)
    built.to(getattr(torch, dtype)).save_pretrained(tmp_path, max_shard_size="10KB")
    assert (tmp_path / "model.safetensors.index.json").exists()
    write_tokenizer(tmp_path)
    theirs = transformers.AutoModelForCausalLM.from_pretrained(tmp_path, dtype=torch.float32)
    ids = np.random.default_rng(0).integers(VOCAB, size=40).tolist()
    assert_agree(load_model(tmp_path), theirs, ids, torch, n_greedy=8)


@pytest.fixture
def load_theirs(transformers):
    return transformers.AutoModelForCausalLM.from_pretrained


@pytest.fixture
def train_at_home(tmp_path, torch, transformers):
    """Saves a model with the default special ids, beside a tokenizer of 260 tokens."""

    def save(kind, rows):
        torch.manual_seed(0)
        settings = CONFIGS[kind] | {"vocab_size": rows, "initializer_range": 0.5}
        config = transformers.AutoConfig.for_model(kind, **settings)
        transformers.AutoModelForCausalLM.from_config(config).save_pretrained(tmp_path)
        merges = [(b"a", b"b"), (b"c", b"d"), (b"e", b"f")]
        tokenizer = BPETokenizer.from_merges(merges, special_tokens=["<|endoftext|>"])
        tokenizer.save(tmp_path / "tokenizer.json")
        return tmp_path

    return save


def test_a_small_gpt2_that_keeps_the_end_id_50256(train_at_home, load_theirs, torch):
    folder = train_at_home("gpt2", 260)
    ours, theirs = load_model(folder), load_theirs(folder)
    assert (theirs.generation_config.eos_token_id, ours.end_id) == (50256, None)
    assert_agree(ours, theirs, IDS, torch, n_greedy=8)
    assert len(list(generate(ours, IDS, max_new_tokens=8, end_id=ours.end_id))) == 8


def test_qwens_tokenizer_as_transformers_saves_it(train_at_home, transformers):
    folder = train_at_home("qwen3", 320)
    learned = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))["model"]
    merges = [("a", "b"), ("c", "d"), ("e", "f")]
    theirs = transformers.Qwen2Tokenizer(vocab=learned["vocab"], merges=merges)
    theirs.add_special_tokens({"additional_special_tokens": ["<|im_start|>", "<|im_end|>"]})
    theirs.add_tokens(["<think>"])
    theirs.save_pretrained(folder)
    text = normalize("NFD", "옛날 옛적에") + " abcd's 2026!\n\n"
    assert load_model(folder).tokenizer.encode(text) == theirs.encode(text)


def test_truncation_left_in_the_tokenizer_cuts_no_prompt(train_at_home, transformers):
    path = str(train_at_home("gpt2", 260) / "tokenizer.json")
    used_in_training = tokenizers.Tokenizer.from_file(path)
    used_in_training.enable_truncation(4)
    used_in_training.save(path)
    theirs = transformers.PreTrainedTokenizerFast(tokenizer_file=path)
    ours = load_model(path.removesuffix("tokenizer.json"))
    assert ours.tokenizer.encode("Once upon a time") == theirs.encode("Once upon a time")


@every_kind
def test_tied_weights_stored_as_the_head_alone(kind, train_at_home, load_theirs, torch):
    path = train_at_home(kind, 260) / "model.safetensors"
    weights = load_file(path)
    table = next(name for name in weights if "wte" in name or "embed_tokens" in name)
    weights["lm_head.weight"] = weights.pop(table)
    save_file(weights, path, metadata={"format": "pt"})
    assert_agree(load_model(path.parent), load_theirs(path.parent), IDS, torch, n_greedy=8)


@every_kind
def test_rows_beyond_the_tokenizer_are_scored_but_never_written(
    kind, train_at_home, load_theirs, torch
):
    folder = train_at_home(kind, 320)
    ours, theirs = load_model(folder), load_theirs(folder)
    options = {"do_sample": False, "eos_token_id": None, "suppress_tokens": list(range(260, 320))}
    with torch.no_grad():
        assert_allclose(ours.logits(IDS), theirs(torch.tensor([IDS])).logits[0], atol=1e-3)
        greedy = theirs.generate(torch.tensor([IDS]), max_new_tokens=20, **options)[0].tolist()
    assert IDS + list(generate(ours, IDS, max_new_tokens=20, temperature=0)) == greedy
    drawn = generate(ours, IDS, max_new_tokens=100, temperature=9, rng=np.random.default_rng(0))
    assert ours.tokenizer.decode(list(drawn))
    assert len(RememberingModel(ours).next_logits(IDS)) == 260


@both_kinds
@pytest.mark.parametrize(
    ("in_config", "generation_config"),
    [
        (7, None),
        (None, None),
        ([7, 9], None),
        (7, {}),
        (7, {"eos_token_id": 8}),
        (7, {"eos_token_id": [9, 8]}),
        (7, {"eos_token_id": None}),
        (None, {"eos_token_id": None}),
    ],
)
def test_the_end_ids(kind, in_config, generation_config, tmp_path, load_theirs):
    write_model(tmp_path, kind, eos_token_id=in_config)
    if generation_config is not None:
        write_generation_config(tmp_path, generation_config)
    theirs = load_theirs(tmp_path).generation_config.eos_token_id
    assert list(load_model(tmp_path).end_ids) == np.ravel(theirs or []).tolist()


def test_writing_stops_at_any_of_several_end_ids(tmp_path, load_theirs, torch):
    model = load_model(write_model(tmp_path, "llama"))
    unstopped = list(generate(model, IDS, max_new_tokens=9, temperature=0))
    write_generation_config(tmp_path, {"eos_token_id": [256, unstopped[3]]})
    ours = load_model(tmp_path)
    written = list(generate(ours, IDS, max_new_tokens=9, temperature=0, end_id=ours.end_ids))
    theirs = load_theirs(tmp_path).generate(torch.tensor([IDS]), max_new_tokens=9, do_sample=False)
    assert IDS + written == theirs[0].tolist()
    assert len(written) <= 4


@pytest.mark.parametrize(
    ("kind", "settings"),
    [
        ("gpt2", {"num_attention_heads": 2}),
        ("gpt2", {"n_layer": 5, "num_hidden_layers": 2, "n_embd": 8, "hidden_size": 16}),
        ("gpt2", {"is_causal": True, "sliding_window": None}),
        ("llama", {"layer_types": ["full_attention"] * 2, "pretraining_tp": 2}),
        # As Qwen2.5-0.5B and Qwen3-0.6B are published, but for their sizes.
        ("qwen2", PUBLISHED_QWEN | {"architectures": ["Qwen2ForCausalLM"], "use_mrope": False}),
        ("qwen3", PUBLISHED_QWEN | {"architectures": ["Qwen3ForCausalLM"], "sliding_window": None}),
        ("qwen2", {"use_sliding_window": True, "sliding_window": 4, "max_window_layers": 2}),
        ("qwen3", {"use_sliding_window": True, "sliding_window": None, "max_window_layers": 0}),
        ("qwen3", WINDOW | {"layer_types": ["full_attention"] * 2}),
        ("qwen2", {"attention_bias": False}),
        *[(kind, usual | further) for kind, usual, further in IGNORED],
    ],
)
def test_settings_that_are_matched(kind, settings, tmp_path, load_theirs, torch):
    write_model(tmp_path, kind, **settings)
    assert_agree(load_model(tmp_path), load_theirs(tmp_path), IDS, torch, n_greedy=8)


@pytest.mark.parametrize(
    "settings",
    [
        {"rope_scaling": LLAMA3, "rope_theta": 20.0},
        {"rope_parameters": LLAMA3 | {"factor": 32.0, "low_freq_factor": 0.05, "rope_theta": 9.0}},
        {"rope_scaling": {"type": "yarn", "factor": 4.0, TRAINED: 40}},
        {"rope_scaling": {"type": "yarn", "factor": 2.0}},
        {"rope_parameters": YARN | {"rope_theta": 3.0}},
        {"rope_parameters": YARN | {"factor": None}},
        {"rope_parameters": YARN | {"factor": 0.5}},
        {"rope_parameters": YARN | {TRAINED: 5}},
        {"rope_parameters": YARN | {"attention_factor": 0.7}},
        {"rope_parameters": YARN | {"mscale": 2.0, "mscale_all_dim": 0.5}},
        {"rope_parameters": YARN | {"mscale": 2.0}},
        {"rope_parameters": YARN | {"beta_fast": 4.0, "beta_slow": 0.01, "truncate": False}},
        {"rope_scaling": YARN | {"beta_slow": 0.1}, TRAINED: 4000},
    ],
)
def test_rope_scaling_in_each_spelling(settings, tmp_path, load_theirs, torch):
    ids = np.random.default_rng(0).integers(VOCAB, size=150).tolist()
    unscaled = load_model(write_model(tmp_path, "llama")).logits(ids)
    ours = load_model(write_model(tmp_path, "llama", **settings))
    assert_agree(ours, load_theirs(tmp_path), ids, torch, n_greedy=4)
    assert abs(ours.logits(ids) - unscaled).max() > 0.002


@both_kinds
@pytest.mark.parametrize(
    ("key", "value"), [("is_causal", False), ("sliding_window", 4), ("attention_chunk_size", 4)]
)
def test_settings_that_change_their_logits_are_refused(
    kind, key, value, tmp_path, load_theirs, torch
):
    def their_logits():
        options = {"output_logits": True, "return_dict_in_generate": True, "eos_token_id": None}
        written = load_theirs(tmp_path).generate(torch.tensor([IDS]), max_new_tokens=2, **options)
        return torch.cat(written.logits).numpy()

    write_model(tmp_path, kind)
    usual = their_logits()
    write_model(tmp_path, kind, **{key: value})
    assert abs(their_logits() - usual).max() > 0.01
    with pytest.raises(ValueError, match=key):
        load_model(tmp_path)


@pytest.mark.parametrize(
    ("rule", "length"),
    [
        ({"type": "linear", "factor": 4.0}, 4 * CONTEXT),
        (LLAMA3 | {TRAINED: CONTEXT}, 4 * CONTEXT),
        ({"type": "dynamic", "factor": 4.0}, CONTEXT),
    ],
)
def test_a_scaled_model_agrees_to_the_end_of_its_context(
    rule, length, tmp_path, load_theirs, torch
):
    ours = load_model(write_model(tmp_path, "llama", rope_scaling=rule))
    assert ours.context_length == length
    ids = np.random.default_rng(0).integers(VOCAB, size=length).tolist()
    assert_agree(ours, load_theirs(tmp_path), ids, torch, n_greedy=1)
