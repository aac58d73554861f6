"""Load, write, read and score with SmolLM2-135M and DistilGPT-2, beside transformers."""

import numpy as np

from lessons_lib.generation import generate, generate_many
from lessons_lib.hub import OfflineError, fetch
from lessons_lib.models import load_model
from lessons_lib.scoring import token_losses
from lessons_lib.text import load_corpus, load_held_out
from tools.benchmarks import transformers_peer
from tools.benchmarks.harness import (
    Mismatch,
    Table,
    in_fresh_process,
    installed,
    speed_ratio,
    timed,
)

SMOL, GPT2 = "HuggingFaceTB/SmolLM2-135M", "distilbert/distilgpt2"
PROMPT = "One morning the rabbit went to the garden with a big basket. She picked"


# Each of these gives (the work to time, a function from its result to what is compared).
def writing(model, peer, new_tokens):
    prompt = model.tokenizer.encode(PROMPT)
    if peer:
        return lambda: peer.write(prompt, 1, new_tokens, do_sample=False)[0], list
    return lambda: list(generate(model, prompt, max_new_tokens=new_tokens, temperature=0)), list


def sampling(model, peer, n):
    """Draws cannot be compared, so the first tokens of greedy rows are, and the samples' shape."""
    prompt = model.tokenizer.encode(PROMPT)

    def write(new_tokens, top_k):
        if peer:
            return peer.write(prompt, n, new_tokens, do_sample=True, top_k=top_k)
        return generate_many(model, prompt, n, max_new_tokens=new_tokens, top_k=top_k)

    return lambda: write(32, 50), lambda rows: [*np.shape(rows), *np.ravel(write(4, 1))]


def reading(model, peer, n):
    text = load_held_out("english") + load_held_out("korean")
    prompt = np.resize(model.tokenizer.encode(text), n).tolist()
    return lambda: peer.read(prompt) if peer else model.start().feed(prompt), list


def scoring(model, peer, n):
    ids = np.resize(model.tokenizer.encode(load_corpus("english")), n).tolist()
    return lambda: peer.losses(ids, 1024, 512) if peer else token_losses(model, ids), list


ROWS = [
    ("SmolLM2-135M writes 64 tokens, greedily", SMOL, writing, 64, 1.8),
    ("SmolLM2-135M draws 8 samples of 32 tokens, top-k 50", SMOL, sampling, 8, 1.5),
    ("SmolLM2-135M reads 1,024 tokens", SMOL, reading, 1024, 1.0),
    ("DistilGPT-2 reads 1,000 tokens", GPT2, reading, 1000, 1.3),
    ("DistilGPT-2 scores 5,000 tokens", GPT2, scoring, 5000, 1.1),
    ("Load SmolLM2-135M, to the first logits", SMOL, None, None, None),
    ("Load DistilGPT-2, to the first logits", GPT2, None, None, None),
]
NOTE = (
    "In float32, each run in a new process, with the imports done. Reading and scoring compute "
    "only the logits that they need (`logits_to_keep`); scoring has windows of 1,024 every 512. "
    "transformers draws its samples as one batch. Loading includes the tokenizer."
)


def run(options):
    try:
        for repo_id in (SMOL, GPT2):
            fetch(repo_id, "model.safetensors")
    except OfflineError as error:
        yield Table("Pretrained models", [], [], f"Not run: {error}")
        return
    rows = [row(*each, options.runs) for each in ROWS]
    peer = f"{installed('transformers')} on {installed('torch')}"
    peer = peer if transformers_peer.available() else "transformers (not installed)"
    headers = ["Job", "Ours, s", f"{peer}, s", "Our speed, as a multiple"]
    yield Table("Pretrained models", headers, rows, NOTE)


def row(title, repo_id, job, size, target, runs):
    sides = [False, True] if transformers_peer.available() else [False]
    rounds = []
    for _ in range(runs):
        seconds, results = zip(*(in_fresh_process(once, repo_id, job, size, s) for s in sides))
        if not (gap := np.abs(np.subtract(results[0], results[-1])).max()) < 1e-3:
            raise Mismatch(f"{title}: the results of transformers differ from ours by {gap:.2g}")
        rounds.append(seconds)
    best = np.min(rounds, axis=0)
    ratio = [speed_ratio(*best, target)] if len(best) == 2 else []
    return [title, *(f"{time:.2f}" for time in best), *ratio]


def once(repo_id, job, size, theirs):
    peer = transformers_peer.Transformers(repo_id) if theirs else None
    if job is None:
        return timed(lambda: first_logits(repo_id, peer))
    work, compared = job(load_model(repo_id), peer and peer.load(), size)
    seconds, result = timed(work)
    return seconds, compared(result)


def first_logits(repo_id, peer):
    if peer:
        return peer.load().read(peer.tokenizer.encode(PROMPT))
    model = load_model(repo_id)
    return model.start().feed(model.tokenizer.encode(PROMPT))
