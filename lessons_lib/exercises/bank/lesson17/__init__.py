"""The exercises of lesson 17."""

import numpy as np

from lessons_lib._arrays import Floats as Floats
from lessons_lib.constraints.plain import Mask as Mask
from lessons_lib.exercises.exercise import Case as Case
from lessons_lib.exercises.exercise import Exercise as Exercise
from lessons_lib.sampling import softmax as softmax


def random_words(rng: np.random.Generator, count: int, longest: int) -> list[str]:
    words = ("".join(rng.choice(["a", "b"], rng.integers(longest) + 1)) for _ in range(count))
    return list(dict.fromkeys(words))
