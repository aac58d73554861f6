"""Record what transformers' logits processors give, so that the tests need no PyTorch.

Run `python -m tests.sampling.transformers_values` to write transformers_values.json anew.
"""

import itertools
import json
from pathlib import Path

import numpy as np

from tools.benchmarks.transformers_peer import processors

STORED = Path(__file__).with_suffix(".json")
SEEN = [0, 3, 3, 5, 11]  # the ids that the repetition penalty covers


def spread_logits(size):
    """Uneven logits of both signs with no ties, from a formula, so they need not be stored."""
    rank = np.arange(size) * 7919 % size
    return 6 - 2.3 * np.log1p(rank) - np.sqrt(rank) / 50


def cases():
    for penalty, temperature, top_k, top_p, min_p in itertools.product(
        [1.0, 1.7], [0.6, 1.0, 2.5], [None, 5], [None, 0.55, 0.93], [None, 0.12]
    ):
        filters = {"temperature": temperature, "top_k": top_k, "top_p": top_p, "min_p": min_p}
        yield {"size": 12, "penalty": penalty, "filters": filters}
    for filters in [
        {"temperature": 0.8, "top_k": 50, "top_p": 0.9},
        {"temperature": 2.0, "top_k": 50, "top_p": 0.9},
        {"temperature": 1.0, "top_p": 0.99},
        {"temperature": 1.5, "min_p": 0.005},
        {"temperature": 1.3, "top_k": 1000, "top_p": 0.95, "min_p": 0.01},
    ]:
        yield {"size": 50_257, "penalty": 1.2, "filters": filters}


def peer_probs(logits, **settings):
    import torch

    scores = processors(**settings)(torch.tensor([SEEN]), torch.tensor(logits)[None])
    return scores.softmax(-1)[0].numpy()


def record():
    for case in cases():
        probs = peer_probs(spread_logits(case["size"]), penalty=case["penalty"], **case["filters"])
        ids = np.flatnonzero(probs)
        yield case | {"ids": ids.tolist(), "probs": probs[ids].round(9).tolist()}


if __name__ == "__main__":
    import transformers

    rows = ",\n".join(json.dumps(case) for case in record())
    text = f'{{"transformers": "{transformers.__version__}", "cases": [\n{rows}\n]}}\n'
    STORED.write_text(text, encoding="utf-8", newline="\n")
