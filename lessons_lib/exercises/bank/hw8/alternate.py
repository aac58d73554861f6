"""Exercise 1: a conversation for a template that knows two roles, which must take turns."""

from itertools import groupby, pairwise

import numpy as np

from lessons_lib.exercises.exercise import IS_NEW, Case, Exercise, length_of, new_result
from lessons_lib.exercises.inputs import rows

Messages = list[dict[str, str]]
ROLES = ["system", "user", "assistant"]


def _chat(*turns: str) -> Messages:
    """Each turn is written as `role:content`."""
    return [dict(zip(["role", "content"], turn.split(":", 1))) for turn in turns]


def _random_chat(rng: np.random.Generator, size: int) -> Case:
    return (_chat(*(f"{rng.choice(ROLES)}:{letter}" for letter in "abcdefgh"[:size])),)


def _role(message: dict[str, str]) -> str:
    return "user" if message["role"] == "system" else message["role"]


def _renamed(messages: Messages) -> Messages:
    return [{**message, "role": _role(message)} for message in messages]


def _joined(messages: Messages, between: str = "\n\n") -> Messages:
    return [
        {"role": role, "content": between.join(message["content"] for message in run)}
        for role, run in groupby(messages, key=lambda message: message["role"])
    ]


def _alternate(messages: Messages) -> Messages:
    return _joined(_renamed(messages))


def _longest_run(messages: Messages) -> int:
    return max(len(list(run)) for _, run in groupby(messages, key=_role))


EXERCISE = Exercise(
    solution=_alternate,
    examples=[
        (_chat("system:Be brief.", "user:안녕!", "assistant:Hello."),),
        (_chat("user:a", "assistant:b", "user:c"),),
        (_chat("assistant:a", "assistant:b", "assistant:c", "system:d"),),
        (_chat("user:a", "system:b", "user:c", "assistant:d", "assistant:d"),),
        (_chat("user:", "user: the system \n", "user:"),),
        (_chat("system:a"),),
        ([],),
    ],
    random_case=_random_chat,
    more_cases=lambda: [
        *(
            (_chat(*(f"{role}:{i}" for i, role in enumerate(roles))),)
            for roles in rows(ROLES, 3, 1)
        ),
        *((_chat(*turns),) for turns in rows(["system:", "user:\n\n", "assistant:a"], 3, 2)),
    ],
    hints=[
        "Build a new list. For each message, settle its role first, and then compare that with "
        "the role of the last message in your list.",
        "Append a new dictionary, not the one that you were given: adding to its content later "
        "would change the caller's conversation.",
    ],
    mistakes={
        lambda messages: _renamed(_joined(messages)): "You join first and rename afterwards, so "
        "a system message stays apart from the user's. Settle the role before you compare.",
        lambda messages: _joined([m for m in messages if m["role"] != "system"]): "You drop the "
        "system messages, and their instructions are lost. Give them to the user.",
        lambda messages: _joined(_renamed(messages), "\n"): "You join with one line end. A blank "
        "line takes two.",
        lambda messages: _joined(_renamed(messages[:1]) + messages[1:]): "You rename only the "
        "first message. A system message may stand anywhere.",
    },
    properties={
        **IS_NEW,
        "A system message is left.": lambda result, _: all(m["role"] != "system" for m in result),
        "Two of your messages in a row have the same role.": lambda result, _: all(
            first["role"] != second["role"] for first, second in pairwise(result)
        ),
        "You give {yours} messages, not {expected}.": length_of,
    },
    features={
        "there are no messages": lambda messages: not messages,
        "there is a system message": lambda messages: _renamed(messages) != messages,
        "three or more messages must be joined": lambda messages: _longest_run(messages) > 2,
        "a message is empty": lambda messages: not all(m["content"] for m in messages),
    },
    allows=lambda messages: all(
        set(message) == {"role", "content"} and message["role"] in ROLES for message in messages
    ),
    observe=new_result,
)
