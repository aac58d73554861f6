"""Generate, and read a long prompt, with SmolLM2-135M in float32, beside transformers."""

import numpy as np

from lessons_lib.generation import generate
from lessons_lib.hub import OfflineError, fetch
from lessons_lib.models import load_model
from lessons_lib.text import load_held_out
from tools.benchmarks.harness import US, Mismatch, Table, best_times, installed, speed_ratio

MODEL = "HuggingFaceTB/SmolLM2-135M"
PROMPT = "One morning the rabbit went to the garden with a big basket. She picked"
NEW_TOKENS, WRITING_TARGET = 64, 1.8
LONG_PROMPT_TOKENS, READING_TARGET = 1024, 1.0


def run(options):
    try:
        model = load_model(MODEL)
    except OfflineError as error:
        yield Table("SmolLM2-135M", [], [], f"Not run: {error}")
        return
    peer = Transformers() if installed("torch") and installed("transformers") else None
    yield writing(model, peer, options.runs)
    yield reading(model, peer, options.runs)


def writing(model, peer, runs):
    prompt = model.tokenizer.encode(PROMPT)
    works = {US: lambda: list(generate(model, prompt, max_new_tokens=NEW_TOKENS, temperature=0))}
    note = f"Greedy, from an empty KV cache; the {len(prompt)}-token prompt is timed too."
    if peer:
        works[peer.name] = lambda: peer.write(prompt)
        if works[US]() != works[peer.name]():
            raise Mismatch("transformers writes other tokens than we do")
        note += f" Both wrote the same tokens. transformers ran on {installed('torch')}."
    title = f"Generate {NEW_TOKENS} tokens with SmolLM2-135M, float32"
    return table(title, best_times(works, runs), NEW_TOKENS, WRITING_TARGET, note)


def reading(model, peer, runs):
    text = load_held_out("english") + load_held_out("korean")
    prompt = np.resize(model.tokenizer.encode(text), LONG_PROMPT_TOKENS).tolist()
    works = {US: lambda: model.start().feed(prompt)}
    note = "It fills the KV cache, and gives the logits of the next token alone."
    if peer:
        works[peer.name] = lambda: peer.read(prompt)
        gap = np.abs(works[US]() - works[peer.name]()).max()
        if not gap < 1e-3:
            raise Mismatch(f"transformers' logits differ from ours by {gap:.2g}")
        note += f" transformers has `logits_to_keep=1`. The logits differ by {gap:.1g} at most."
    title = f"Read a prompt of {LONG_PROMPT_TOKENS:,} tokens with SmolLM2-135M, float32"
    return table(title, best_times(works, runs), LONG_PROMPT_TOKENS, READING_TARGET, note)


def table(title, seconds, tokens, target, note):
    rows = [[name, f"{time:.2f}", f"{tokens / time:.1f}"] for name, time in seconds.items()]
    if len(rows) > 1:
        rows[1].append(speed_ratio(*seconds.values(), target))
    else:
        rows.append(["transformers", "not installed"])
    return Table(title, ["Library", "Seconds", "Tokens/s", "Our speed, as a multiple"], rows, note)


class Transformers:
    def __init__(self):
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        folder = fetch(MODEL, "model.safetensors").parent
        self.name, self.torch = installed("transformers"), torch
        self.model = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
        self.model.generation_config.eos_token_id = None

    def write(self, prompt):
        with self.torch.inference_mode():
            ids = self.torch.tensor([prompt])
            written = self.model.generate(ids, max_new_tokens=NEW_TOKENS, do_sample=False)
        return written[0, len(prompt) :].tolist()

    def read(self, prompt):
        with self.torch.inference_mode():
            output = self.model(self.torch.tensor([prompt]), use_cache=True, logits_to_keep=1)
        return output.logits[0, -1].numpy()
