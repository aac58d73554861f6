"""Draw a token from 50,257 logits, beside transformers and our plain version."""

from functools import partial

import numpy as np

from lessons_lib._arrays import checked_rng
from lessons_lib.hub import OfflineError
from lessons_lib.models import load_model
from lessons_lib.sampling import draw, filtered_probs, next_token_probs, sample
from lessons_lib.sampling.checks import checked_logits, checked_settings
from lessons_lib.text import load_held_out
from tools.benchmarks.harness import Mismatch, Table, best_times, installed, speed_ratio
from tools.benchmarks.transformers_peer import processors

USUAL = {"temperature": 0.8, "top_k": 50, "top_p": 0.9}
TOP_P = {"top_p": 0.9}
REAL = "distilbert/distilgpt2"
MADE_UP = {
    "bell": lambda rng, shape: rng.normal(0, 3, shape),
    "peaked": lambda rng, shape: rng.normal(0, 10, shape),
    "flat": lambda rng, shape: rng.normal(0, 0.1, shape),
    "tied": lambda rng, shape: rng.normal(0, 3, shape).round(),
    "all equal": lambda rng, shape: np.zeros(shape),
}
CASES = [  # logits in a row, their kind, filters, target
    (50_257, "bell", USUAL, 15),
    *((50_257, kind, TOP_P, 20) for kind in [REAL, *MADE_UP]),
    (50_257, "bell", {"min_p": 0.05}, None),
    (50_257, "bell", {"temperature": 0.8}, None),
    (300, "bell", USUAL, None),
    (4, "bell", USUAL, None),
]
ROWS = 40


def run(options):
    peer = installed("torch") and installed("transformers")
    rng = np.random.default_rng(0)
    rows = []
    for size, kind, filters, target in CASES:
        row = [f"{size:,}", kind, ", ".join(f"{name} {value}" for name, value in filters.items())]
        try:
            logits = rows_of_logits(size, kind, rng)
        except OfflineError:
            rows.append([*row, "not downloaded"])
            continue
        samplers = {
            "tuned": partial(sample, rng=rng, **filters),
            "plain": partial(plain_sample, rng=rng, **filters),
        }
        check_draws(logits, filters)
        if peer:
            peer_probs, samplers["peer"] = transformers_sampler(filters)
            check_probs(peer_probs, logits, filters)
        works = {name: partial(draw_each, sampler, logits) for name, sampler in samplers.items()}
        seconds = best_times(works, options.runs)
        shown = {name: f"{seconds[name] / len(logits) * 1e6:,.0f}" for name in seconds}
        row += [shown["tuned"], shown["plain"], shown.get("peer", "not installed")]
        rows.append(
            row + ([speed_ratio(seconds["tuned"], seconds["peer"], target)] if peer else [])
        )
    headers = ["Logits", "Kind", "Filters", "Ours, µs", "Our plain version, µs"]
    headers += [f"{peer or 'transformers'}, µs", "Our speed, as a multiple"]
    note = (
        "One draw from a new row of float32 logits, input checks included. Bell, peaked and flat "
        "are normal, with standard deviations of 3, 10 and 0.1; tied is bell, rounded to whole "
        "numbers. Our two versions first drew the same ids, and transformers gave the same "
        "probabilities. It runs what its `generate` runs: the processors, softmax and multinomial."
    )
    yield Table("Sample", headers, rows, note)


def rows_of_logits(size, kind, rng):
    if kind == REAL:
        model = load_model(REAL)
        return model.logits(model.tokenizer.encode(load_held_out("english"))[:ROWS])
    return MADE_UP[kind](rng, (ROWS if size > 1000 else 50 * ROWS, size)).astype(np.float32)


def draw_each(sampler, logits):
    return [sampler(row) for row in logits]


def plain_probs(logits, temperature=1.0, top_k=None, top_p=None, min_p=None):
    settings = checked_settings(temperature, top_k, top_p, min_p)
    return filtered_probs(checked_logits(logits).astype(np.float64), *settings)


def plain_sample(logits, rng, **filters):
    return draw(plain_probs(logits, **filters), checked_rng(rng))


def transformers_sampler(filters):
    """Two functions of a row of logits: its probabilities, and a draw."""
    import torch

    process, ids = processors(**filters), torch.zeros((1, 1), dtype=torch.long)

    def probs(row):
        return process(ids, torch.from_numpy(row)[None]).softmax(-1)

    return (lambda row: probs(row)[0].numpy()), (
        lambda row: torch.multinomial(probs(row), 1).item()
    )


def check_draws(logits, filters):
    tuned_rng, plain_rng = np.random.default_rng(0), np.random.default_rng(0)
    for row in logits[:ROWS]:
        if sample(row, rng=tuned_rng, **filters) != plain_sample(row, plain_rng, **filters):
            raise Mismatch(f"the plain version draws another id with {filters}")


def check_probs(their_probs, logits, filters):
    for row in logits[:ROWS]:
        ours, theirs = next_token_probs(row, **filters), their_probs(row)
        # Among equal logits transformers keeps other ids, so compare what each logit gets in all.
        _, level = np.unique(row, return_inverse=True)
        # Summing in float32, transformers may put the edge of a wide top-p one small token away.
        if np.abs(np.bincount(level, ours - theirs)).sum() > 1e-3:
            raise Mismatch(f"transformers gives other probabilities than ours with {filters}")
