"""Build a constraint over GPT-2's 50,257 tokens, and make its masks, beside a SmolLM2 step."""

import statistics
from functools import partial

import numpy as np
import regex

from lessons_lib.constraints import Constraint, json_pattern
from lessons_lib.hub import OfflineError
from lessons_lib.models import load_model
from lessons_lib.tokenization import load_tokenizer
from tools.benchmarks.harness import Mismatch, Table, in_fresh_process, timed, verdict
from tools.benchmarks.orders import ORDER, Order

END = 50_256
STEPS = 32
SCHEMA = {
    "type": "object",
    "properties": {
        "name": {"type": "string"},
        "age": {"type": "integer"},
        "fruit": {"type": "array", "items": {"enum": ["사과", "딸기", "귤"]}},
    },
    "required": ["name", "age", "fruit"],
}
CASES = {  # a pattern or a schema, and a text to follow through it
    "A JSON schema of three properties": (
        SCHEMA,
        '{"name": "Rabbit 토끼", "age": 3, "fruit": ["귤", "사과"]}',
    ),
    "A Pydantic model of twenty fields": (Order, ORDER.model_dump_json()),
    "`[가-힣 ]{1,40}`": ("[가-힣 ]{1,40}", "내가 좋아하는 과일은 귤"),
    r"`[\w ]{1,200}`": (r"[\w ]{1,200}", "My favourite fruit is 귤 and so is yours"),
}


def run(options):
    step, rows = model_step(), []
    for name, case in CASES.items():
        runs = [in_fresh_process(measure, *case) for _ in range(options.runs)]
        build = min(seconds for seconds, _ in runs)
        masks = np.min([times for _, times in runs], axis=0)
        row = [name, f"{build:.2f}", f"{np.median(masks) * 1e3:.2f}", f"{masks.max() * 1e3:.2f}"]
        share = step and f"{masks.max() / step:.0%} ({verdict(masks.max() < step / 10)})"
        rows.append([*row, share or "SmolLM2 is not downloaded"])
    headers = ["Pattern", "Build, s", "Median mask, ms", "Slowest mask, ms"]
    note = (
        "Each run is a new process. A mask is timed at each token of one matching text, first "
        "visits to a state included."
    )
    note += f" A step of SmolLM2-135M took {step * 1e3:.0f} ms." if step else ""
    yield Table("Constrain", [*headers, "Slowest, of a step (under 10%)"], rows, note)


def measure(form, text):
    """Seconds to build the pattern and the constraint, and seconds for each mask along `text`."""
    gpt2 = load_tokenizer("gpt2")
    ids, times = [*gpt2.encode(text), END], []
    writing, pattern = (0, form) if isinstance(form, str) else timed(partial(json_pattern, form))
    build, constraint = timed(partial(Constraint, gpt2, pattern, end_id=END))
    matches = regex.fullmatch(pattern, text)
    for n, token_id in enumerate(ids):
        seconds, mask = timed(partial(constraint.allowed, ids[:n]))
        if not (mask[token_id] and matches):
            raise Mismatch(f"regex and the masks must both accept {text!r}")
        times.append(seconds)
    return writing + build, times


def model_step():
    try:
        model = load_model("HuggingFaceTB/SmolLM2-135M")
    except OfflineError:
        return None
    run = model.start()
    return statistics.median(timed(partial(run.feed, [100 + n]))[0] for n in range(STEPS))
