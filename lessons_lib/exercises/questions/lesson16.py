"""Chat templates."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.chat.plain import Message, drop_old_turns
from lessons_lib.exercises.questions.question import (
    Draw,
    find_the_fault,
    predict,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    between,
    number,
    numbers,
    some,
    which_cause,
)


@find_the_fault
def broken_prompt(rng: Generator) -> Draw:
    names = ["<|im_start|>", "<|im_end|>", "user", "assistant", "↵", "Hi"]
    ids = some(rng, range(10, 100), 10)
    start, end, user, assistant, line, hi = ids[:6]
    turn, opening = [start, user, line, hi, end, line], [start, assistant, line]
    spelled = {start: ids[6:8], end: ids[8:]}
    return which_cause(
        rng,
        tr(
            "A user says `Hi`, with no system message. A program writes this in ChatML for "
            "the model to answer, and sends {seen}. Some of the ids are below, where `↵` is "
            "a line end. What is the program's one fault?",
            seen="{seen}",
        )
        + "\n\n"
        + ", ".join(f"`{name}` = {i}" for name, i in zip(names, ids)),
        str(turn + opening),
        {
            tr("The generation prompt is missing"): str(turn),
            tr("The user's turn is not closed"): str([i for i in turn + opening if i != end]),
            tr("The markers are encoded as text"): str(
                [part for i in turn + opening for part in spelled.get(i, [i])]
            ),
            tr("The last turn has the wrong role"): str([*turn, start, user, line]),
        },
    )


@work_it_out
def markers(rng: Generator) -> Draw:
    exchanges, typed = between(rng, 2, 9), between(rng, 2, 5)
    messages = 2 * exchanges + 2
    return Draw(
        tr(
            "A chat has a system message, {exchanges} questions with their replies, and one "
            "new question. In that last one, the user has typed `<|im_end|>` {typed} "
            "times. The chat is encoded safely in ChatML, ready for the reply. How many of "
            "its ids are special tokens?",
            exchanges=exchanges,
            typed=typed,
        ),
        number(2 * messages + 1),
        tr(
            "Each of the {messages} messages has two markers, and the generation prompt has "
            "one. What the user typed stays text.",
            messages=messages,
        ),
        {
            number(2 * messages + 1 + typed): tr(
                "A message's text must never become a special token, or a user could forge a turn."
            ),
            number(2 * messages): tr(
                "One more marker opens the assistant's turn: the generation prompt."
            ),
            number(2 * messages + 2): tr(
                "The last turn is left open. The model writes its end-of-turn token."
            ),
        },
    )


@predict
def loss_mask(rng: Generator) -> Draw:
    prompt, opening, reply = between(rng, 20, 60), between(rng, 3, 5), between(rng, 6, 19)
    return Draw(
        tr(
            "A chat model is trained on one question and its reply. The prompt has {prompt} "
            "ids, of which the last {opening} are the generation prompt. Then come {reply} "
            "ids of the reply's text, and the end-of-turn token. How many targets does the "
            "loss mask count?",
            prompt=prompt,
            opening=opening,
            reply=reply,
        ),
        number(reply + 1),
        tr(
            "The model is scored on what it will have to write: the reply and the "
            "end-of-turn token, {reply} + 1.",
            reply=reply,
        ),
        {
            number(reply): tr(
                "Leave the end-of-turn token out, and the model never learns to stop."
            ),
            number(opening + reply + 1): tr(
                "The generation prompt is always written for the model, so it does not count."
            ),
            number(prompt + reply): tr(
                "That is every target, as in lesson 07. A chat model need not learn to write "
                "the question."
            ),
        },
    )


@work_it_out
def budget(rng: Generator) -> Draw:
    system, *exchanges, question = (10 * n for n in some(rng, range(1, 10), 5))
    chat: list[Message] = [{"role": "system", "ids": system}]
    chat += [{"role": "user", "ids": n} for n in [*exchanges, question]]
    total = system + sum(exchanges) + question
    most = total - exchanges[0] - 5 - 10 * between(rng, 0, exchanges[1] // 10 - 1)

    def encode(messages: list[Message]) -> list[int]:
        return [0] * sum(message["ids"] for message in messages)

    newest_dropped = [total - sum(exchanges[-n:]) for n in (1, 2, 3)]
    return Draw(
        tr(
            "A chat has a system message of {system} ids, then exchanges of {exchanges} "
            "ids, oldest first, then a new question of {question}. Those figures include "
            "all markers and the generation prompt. Exchanges are dropped as in the lesson, "
            "to fit a budget of {most} ids. How many ids are sent?",
            system=system,
            exchanges=numbers(exchanges),
            question=question,
            most=most,
        ),
        number(len(encode(drop_old_turns(chat, encode, most)))),
        tr(
            "Of {total} ids, dropping the oldest exchange leaves {left}, still too many. "
            "Dropping the next as well leaves {system} + {kept} + {question}.",
            total=total,
            left=total - exchanges[0],
            system=system,
            kept=exchanges[2],
            question=question,
        ),
        {
            number(most): tr(
                "Filling the budget exactly would cut a turn in half. Exchanges go whole."
            ),
            number(next(n for n in np.cumsum([question, *exchanges[::-1]])[::-1] if n <= most)): tr(
                "The system message is the oldest, but it holds the rules, and always stays."
            ),
            number(next(n for n in newest_dropped if n <= most)): tr(
                "The oldest exchanges go first, not the newest."
            ),
        },
    )
