"""Texts written at random under a pattern, and jsonschema's verdict on them."""

import json
import re

import numpy as np
from jsonschema import Draft202012Validator

from lessons_lib.constraints import Constraint, json_pattern
from lessons_lib.generation import generate
from tests.constraints.vocabularies import END, Noise, with_every_byte

TOKENIZER = with_every_byte('",', '"}', '":', '{"', "귤", "\\u", "\\ud8", "true", "  ", "00", "e9")
KEEN_TO_CLOSE = [4.0 * any(c in token for c in b'"]}\\') for token in TOKENIZER.tokens]
SETTINGS = [{}, {"temperature": 0}, {"temperature": 2, "top_k": 5}, {"top_p": 0.5}, {"min_p": 0.3}]


def finished_texts(pattern, n):
    constraint = Constraint(TOKENIZER, pattern, end_id=END)
    model, rng = Noise(TOKENIZER, KEEN_TO_CLOSE), np.random.default_rng(0)
    for turn in range(n):
        chosen = SETTINGS[turn % len(SETTINGS)]
        *ids, last = generate(
            model, [END], max_new_tokens=5000, rng=rng, constraint=constraint, **chosen
        )
        assert last == END
        yield TOKENIZER.decode(ids)


def validate(text, schema, formats=True):
    checker = Draft202012Validator.FORMAT_CHECKER if formats else None
    Draft202012Validator(schema, format_checker=checker).validate(json.loads(text))


def admits(schema, text):
    return re.fullmatch(json_pattern(schema), text) is not None
