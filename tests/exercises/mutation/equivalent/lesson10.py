"""The mutants of lesson 10's answers that are still right."""

import numpy as np


def position_vector(position, dim):
    angles = [position / 10_000 ** (2 * i / dim) for i in range(dim // 2)]
    return [wave(angle) for angle in angles for wave in (np.sin, np.cos)]


def place(x, table, start):
    if start + len(x) > len(table):
        raise ValueError
    return x + table[start : start + len(x)]


def similarity_at(offset, dim):
    return np.mean([np.cos(offset / 10_000 ** (2 * i / dim)) for i in range(dim // 2)])


EQUIVALENT = {
    "10.position_vector": {
        "the extra row is not read": [
            "vector_at: position + 1 → position + 2",
        ],
    },
    "10.similarity_at": {
        "the extra row is not read": [
            "vector_at: position + 1 → position + 2",
        ],
        "no two positions are less than 0 apart": [
            "_similarity_at: abs(offset) → offset",
        ],
    },
}
