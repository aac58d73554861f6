"""Exercise 1: the tokens that their own bytes do not encode to."""

from itertools import product

from lessons_lib.exercises.bank.hw7 import all_merges, are_merges, made_by, merges_of, random_merges
from lessons_lib.exercises.exercise import Exercise
from lessons_lib.tokenization.merging import Pair, merge_by_rank


def _is_dead(token: bytes, merges: list[Pair]) -> bool:
    return merge_by_rank(token, {pair: rank for rank, pair in enumerate(merges)}) != [token]


def _dead_tokens(merges: list[Pair]) -> set[bytes]:
    return {token for token in made_by(merges) if _is_dead(token, merges)}


def _ignores_later_merges(merges: list[Pair]) -> set[bytes]:
    return {token for n, token in enumerate(made_by(merges), 1) if _is_dead(token, merges[:n])}


EXERCISE = Exercise(
    solution=_dead_tokens,
    examples=[
        (merges_of("b+c a+b ab+c"),),
        (merges_of("a+b b+c ab+c"),),
        (merges_of("b+c a+b ab+c a+bc"),),
        (merges_of("b+c a+b ab+c abc+d"),),
        (merges_of("b+c a+b c+d ab+cd"),),
        (merges_of("a+a a+aa"),),
        (merges_of("a+b"),),
        ([],),
    ],
    random_case=lambda rng, size: (random_merges(rng, size + 1),),
    more_cases=lambda: [
        *product(all_merges([b"a"], 4)),
        *product(all_merges([b"a", b"b"], 2)),
        (merges_of("b+c a+b ab+c abc+d a+bc"),),
        (merges_of("a+b b+c a+bc abc+d c+d ab+c"),),
        ([(b"\xeb", b"\xb4"), (b"\0", b"\xeb"), (b"\0\xeb", b"\xb4")],),
    ],
    hints=[
        "`merge_by_rank` needs a dict from each pair to its place in `merges`.",
        "Encode the bytes of each token, `left + right`, with all the merges. A live token comes "
        "back as a list of one part.",
    ],
    mistakes={
        lambda merges: set(made_by(merges)) - _dead_tokens(merges): (
            "Those are the live tokens. Give the ones that do not come back whole."
        ),
        lambda merges: _dead_tokens(merges[::-1]): (
            "Your ranks run backwards. The first merge has rank 0, and the lowest rank wins."
        ),
        _ignores_later_merges: "You encode a token with only the merges up to its own. A later "
        "merge can make the same token from other parts.",
        lambda merges: {pair for pair in merges if b"".join(pair) in _dead_tokens(merges)}: (
            "You give the merges. Give the tokens that they make."
        ),
    },
    properties={
        "You list something that no merge makes.": lambda dead, merges: (
            set(dead) <= set(made_by(merges))
        ),
        "You list a token that its bytes do encode to.": lambda dead, merges: (
            set(dead) <= _dead_tokens(merges)
        ),
        "You miss a token whose bytes end up in several parts.": lambda dead, merges: (
            set(dead) >= _dead_tokens(merges)
        ),
    },
    features={
        "no token is dead": lambda merges: not _dead_tokens(merges),
        "several tokens are dead": lambda merges: len(_dead_tokens(merges)) > 1,
        "two merges make the same token": lambda merges: len(set(made_by(merges))) < len(merges),
    },
    allows=are_merges,
)
