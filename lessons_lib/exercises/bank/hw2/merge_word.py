"""Exercise 1: one merge in one word."""

from itertools import pairwise, product

from lessons_lib.exercises.bank.hw2 import AWKWARD_MERGES, Pair, Word, places_of, word_and_pair
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.exercises.inputs import rows
from lessons_lib.tokenization.training_plain import merge_pair


def _merge_word(word: Word, pair: Pair) -> Word:
    return merge_pair(word, pair)


def _merges_once(word: Word, pair: Pair) -> Word:
    end = min(places_of(word, pair), default=0) + 2
    return merge_pair(word[:end], pair) + word[end:]


def _merges_from_the_right(word: Word, pair: Pair) -> Word:
    mirrored = merge_pair(tuple(s[::-1] for s in word[::-1]), (pair[1][::-1], pair[0][::-1]))
    return tuple(symbol[::-1] for symbol in mirrored[::-1])


def _loses_the_last(word: Word, pair: Pair) -> Word:
    merged = merge_pair(word, pair)
    return merged[:-1] if merged[-1:] == word[-1:] else merged


def _reuses_the_right(word: Word, pair: Pair) -> Word:
    return tuple("".join(pair) if i in places_of(word, pair) else s for i, s in enumerate(word))


def _replaces_in_a_string(word: Word, pair: Pair) -> list[str]:
    return " ".join(word).replace(" ".join(pair), "".join(pair)).split()


def _compares_joined(word: Word, pair: Pair) -> Word:
    if len(word) < 2:
        return word
    step = 2 if word[0] + word[1] == "".join(pair) else 1
    return "".join(word[:step]), *_compares_joined(word[step:], pair)


def _joins_only_the_pair(result: Word, word: Word, pair: Pair) -> bool:
    return set(result) <= {*word, "".join(pair)}


EXERCISE = Exercise(
    solution=_merge_word,
    examples=[
        (tuple("banana"), ("a", "n")),
        (tuple("zzz"), ("z", "z")),
        (("ba", "n"), ("a", "n")),
        (("a", "nd"), ("a", "n")),
        (("b", "an", "an", "a"), ("an", "a")),
        ((" ", "a", "n"), (" ", "a")),
        ((), ("a", "n")),
        *AWKWARD_MERGES,
    ],
    random_case=word_and_pair,
    more_cases=lambda: [
        *product(map(tuple, rows("ab", 5, 2)), [("a", "a"), ("a", "b")]),
        *product(map(tuple, rows(["a", "ab", "b"], 3, 3)), [("a", "ab")]),
        (("a", "b", "b") * 100, ("a", "b")),
    ],
    hints=[
        "Walk along the word, and build a new list of symbols as you go.",
        "A merge uses up two symbols, and any other step uses one. So a `while` loop with an "
        "index suits this better than a `for` loop.",
        "The last symbol has no neighbour on its right, but it still belongs in the result. "
        "A slice of two symbols never runs off the end.",
    ],
    mistakes={
        _merges_once: "You join only the first occurrence. Carry on to the end of the word.",
        _merges_from_the_right: "You work from the right. Where occurrences overlap, as in "
        "`z z z`, the left one is joined.",
        _loses_the_last: "You lose the last symbol unless it was merged. It starts no pair, "
        "but it must still be copied.",
        _reuses_the_right: "After a merge you move on by one, so the right symbol is used "
        "twice. Step over both halves.",
        _replaces_in_a_string: "You replace in a joined string, which cannot tell where a "
        "symbol starts or ends. Compare whole symbols.",
        _compares_joined: (
            "You compare the joined strings, so `ab c` passes for the pair `a bc`. Compare "
            "the two symbols, each with its own."
        ),
        lambda word, pair: word: (
            "Nothing is ever merged. A slice of a list never equals a tuple: is your "
            "comparison ever true, and do you return the new word?"
        ),
    },
    properties={
        "Your result is not a tuple of strings. A merged pair is one string.": (
            lambda result, *_: (
                isinstance(result, list | tuple)
                and all(isinstance(symbol, str) for symbol in result)
            )
        ),
        "Your symbols, joined, no longer spell the word. A merge loses nothing and adds "
        "nothing.": lambda result, word, pair: "".join(result) == "".join(word),
        "You make a symbol that is neither in the word nor the joined pair.": (
            _joins_only_the_pair
        ),
        "An occurrence of the pair is still there, unmerged.": lambda result, word, pair: (
            pair not in pairwise(result)
        ),
        "You join symbols that are not an occurrence of the pair.": lambda result, word, pair: (
            len(result) >= len(merge_pair(word, pair))
        ),
    },
    features={
        "the word is empty": lambda word, pair: not word,
        "the word has one symbol": lambda word, pair: len(word) == 1,
        "the word does not hold the pair": lambda word, pair: not places_of(word, pair),
        "the pair starts the word": lambda word, pair: word[:2] == pair,
        "the pair ends the word": lambda word, pair: word[-2:] == pair,
        "the word ends in the pair's left symbol": lambda word, pair: word[-1] == pair[0],
        "the pair occurs more than once": lambda word, pair: len(places_of(word, pair)) > 1,
        "the pair's two symbols are the same": lambda word, pair: pair[0] == pair[1],
        "the word holds the pair in reverse": lambda word, pair: pair[::-1] in pairwise(word),
        "a symbol has several characters": lambda word, pair: max(map(len, word + pair)) > 1,
        "a symbol holds whitespace": lambda word, pair: any(c.isspace() for c in "".join(word)),
    },
    allows=lambda word, pair: len(pair) == 2 and all(word + pair),
)
