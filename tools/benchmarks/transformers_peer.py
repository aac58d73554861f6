"""transformers, as the benchmark's jobs run it."""

import numpy as np

from lessons_lib.hub import fetch
from tools.benchmarks.harness import installed


def available():
    return installed("torch") and installed("transformers")


def processors(temperature=1.0, top_k=None, top_p=None, min_p=None, penalty=1.0):
    """The processors that transformers' own `generate` would run, in its own order."""
    from transformers import GenerationConfig, GPT2Config, GPT2LMHeadModel

    host = GPT2LMHeadModel(GPT2Config(n_layer=0, n_embd=2, n_head=1, n_positions=2))
    config = GenerationConfig(
        do_sample=True,
        temperature=temperature,
        top_k=top_k or 0,
        top_p=top_p or 1.0,
        min_p=min_p,
        repetition_penalty=penalty,
    )
    return host._get_logits_processor(config, input_ids_seq_length=1, device="cpu")


class Transformers:
    """Making one does all the importing, so that `load` times only the load."""

    def __init__(self, repo_id):
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        torch.set_grad_enabled(False)
        self.torch, self.folder = torch, fetch(repo_id, "model.safetensors").parent
        config = transformers.AutoConfig.from_pretrained(self.folder)
        self.kind = transformers.MODEL_FOR_CAUSAL_LM_MAPPING[type(config)]
        self.tokenizer_kind = transformers.PreTrainedTokenizerFast

    def load(self):
        self.tokenizer = self.tokenizer_kind(tokenizer_file=str(self.folder / "tokenizer.json"))
        self.model = self.kind.from_pretrained(self.folder, dtype=self.torch.float32)
        self.model.generation_config.eos_token_id = None
        return self

    def write(self, prompt, n, new_tokens, **settings):
        with self.torch.inference_mode():
            ids = self.torch.tensor([prompt] * n)
            written = self.model.generate(ids, max_new_tokens=new_tokens, **settings)
        return written[:, len(prompt) :].tolist()

    def read(self, prompt):
        with self.torch.inference_mode():
            output = self.model(self.torch.tensor([prompt]), use_cache=True, logits_to_keep=1)
        return output.logits[0, -1].numpy()

    def losses(self, ids, length, stride):
        """Through the windows of `token_losses`, with logits only where a token is scored."""
        losses, start = [], 0
        inputs, targets = self.torch.tensor(ids[:-1]), self.torch.tensor(ids[1:])
        with self.torch.inference_mode():
            while len(losses) < len(targets):
                wanted, window = targets[len(losses) : start + length], inputs[start:][:length]
                logits = self.model(
                    window[None], use_cache=False, logits_to_keep=len(wanted)
                ).logits
                each = self.torch.nn.functional.cross_entropy(logits[0], wanted, reduction="none")
                losses += each.tolist()
                start += stride
        return np.array(losses)
