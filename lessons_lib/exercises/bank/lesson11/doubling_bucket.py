"""Exercise 2: buckets that double in width."""

from itertools import product

from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import HUGE


def _doubling_bucket(distance: int) -> int:
    return min(distance.bit_length(), 7)


EXERCISE = Exercise(
    solution=_doubling_bucket,
    examples=[
        (0,),
        (1,),
        (3,),
        (4,),
        (63,),
        (64,),
        (128,),
        (1000,),
        *((distance,) for distance in (2, 7, 8, 15, 16, 31, 32, 65, 127, 256, 100_000)),
    ],
    random_case=lambda rng, size: (int(rng.integers(2**size)),),
    more_cases=lambda: [*product(range(130)), (HUGE,), (2**70,)],
    hints=[
        "How many times can you halve the distance, rounding down, before it is 0?",
        "That count is the bucket, except that it must not pass 7.",
    ],
    mistakes={
        lambda distance: distance.bit_length(): "Your buckets go on for ever, but the table "
        "has 8 entries. Every distance from 64 shares the last.",
        lambda distance: min(max(distance.bit_length() - 1, 0), 7): "Your buckets are one "
        "too low. Distance 0 has bucket 0 to itself, so distance 1 is in bucket 1.",
        lambda distance: min(distance, 7): "This is clipping. Each bucket should be twice as "
        "wide as the one before.",
    },
    properties={
        "Your result is not one of the 8 buckets, 0 to 7.": lambda bucket, distance: (
            bucket in range(8)
        ),
    },
    features={
        "the distance is a power of 2, the first of its bucket": lambda distance: (
            distance.bit_count() == 1
        ),
        "the distance is not a power of 2": lambda distance: distance.bit_count() != 1,
        "the distance is the last of its bucket": lambda distance: (distance + 1).bit_count() == 1,
        "the distance is 64 or more, and belongs in the last bucket": lambda distance: (
            distance >= 64
        ),
        "the distance is 128 or more": lambda distance: distance >= 128,
    },
    allows=lambda distance: distance >= 0,
)
