"""Exercise 1: how many windows a text gives."""

from itertools import product

from lessons_lib.exercises.bank.lesson07 import random_sizes, spare_tokens
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import HUGE


def _count_windows(n_tokens: int, max_length: int, stride: int) -> int:
    return len(range(0, n_tokens - max_length, stride))


EXERCISE = Exercise(
    solution=_count_windows,
    examples=[
        (3, 2, 1),
        (1000, 8, 4),
        (11, 3, 3),
        (2, 5, 1),
        (0, 1, 1),
        (4, 4, 1),
        (5, 4, 9),
        (10, 3, 3),
        (9, 3, 3),
        (20, 2, 5),
    ],
    random_case=random_sizes,
    more_cases=lambda: [
        *product(range(9), range(1, 4), range(1, 5)),
        # The counts stay small: in a browser, `len` of a range stops at 2**31.
        *product([2 * HUGE + 2, 2 * HUGE + 3], [2], [HUGE]),
    ],
    hints=[
        "A window needs `max_length + 1` tokens. Where is the last place that one can start?",
        "Windows start at 0, `stride`, `2 * stride` and so on, up to that last place. "
        "Remember to count the one at 0, and that a count is never negative.",
    ],
    mistakes={
        lambda n, length, stride: max((n - length) // stride + 1, 0): "You count a last "
        "window whose input fits but whose target does not. It needs one more token.",
        lambda n, length, stride: (n - length) // stride + 1: "You leave no room for the "
        "last target, which needs one more token. And a short text takes your count below 0.",
        lambda n, length, stride: max((n - length) // stride, 0): "You are one short when "
        "the stride does not divide evenly. Find the last start, and count the start at 0 too.",
        lambda n, length, stride: (n - length - 1) // stride + 1: "Right for a long enough "
        "text, but a short one takes your count below 0.",
    },
    properties={
        "Your count is negative.": lambda count, *_: count >= 0,
        "Your count is not a whole number.": lambda count, *_: count == int(count),
        "You count a window whose last target lies beyond the text.": (
            lambda count, n, length, stride: count == 0 or (count - 1) * stride + length < n
        ),
        "After your last window there is room for "
        "another, with its targets.": lambda count, n, length, stride: count * stride + length >= n,
    },
    features={
        "a number is past 2**53, where `/` gives a float that has lost digits": lambda n, *_: (
            n > HUGE
        ),
        "the text is too short for a window": lambda n, length, stride: n <= length,
        "the text is just long enough for one window": lambda n, length, stride: n == length + 1,
        "the last target is the text's last token": lambda *sizes: (
            _count_windows(*sizes) and not spare_tokens(*sizes)
        ),
        "some tokens come after the last window": lambda *sizes: (
            _count_windows(*sizes) and spare_tokens(*sizes)
        ),
        "one more input would fit, but not its last target": lambda n, length, stride: (
            n >= length and (n - length) % stride == 0
        ),
        "the stride is more than 1": lambda n, length, stride: stride > 1,
    },
    allows=lambda n, length, stride: length > 0 and stride > 0,
    forbids=["TokenWindows"],
)
