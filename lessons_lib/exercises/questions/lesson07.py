"""Training windows, and perplexity."""

import numpy as np
from numpy.random import Generator

from lessons_lib._language import tr
from lessons_lib.exercises.questions.question import (
    Draw,
    choose,
    require,
    work_it_out,
)
from lessons_lib.exercises.questions.writing import (
    between,
    number,
    numbers,
    pick,
    some,
    table,
)
from lessons_lib.scoring.plain import surprise
from lessons_lib.windows.plain import Windows


@work_it_out
def target(rng: Generator) -> Draw:
    first, length, stride = between(rng, 10, 60), between(rng, 3, 4), between(rng, 2, 6)
    ids = np.arange(first, first + 25)
    inputs, targets = Windows(ids, length, stride)[2]
    return Draw(
        tr(
            "The ids from {first} to {last}, in order, are cut into windows of length "
            "{length} with stride {stride}. What is the target of the third window?",
            first=first,
            last=ids[-1],
            length=length,
            stride=stride,
        ),
        numbers(targets),
        tr(
            "The third window starts two strides in, so its input is {inputs}. The target "
            "is that, moved on by one token.",
            inputs=numbers(inputs),
        ),
        {
            numbers(inputs): tr("That is the input. Each target is the token after."),
            numbers(inputs + length): tr(
                "The target does not follow the whole input. It is the input moved on by just "
                "one token."
            ),
            numbers(Windows(ids, length, length)[2][1]): tr(
                "The stride says where a window starts, not the length."
            ),
        },
    )


@work_it_out
def windows(rng: Generator) -> Draw:
    stride, count = pick(rng, [2, 3, 4, 5, 10]), between(rng, 5, 15)
    length = stride * between(rng, 2, 4)
    n = length + count * stride
    starts = Windows(np.arange(n), length, stride).starts
    return Draw(
        tr(
            "A text of {n} tokens is cut into windows of length {length} with stride "
            "{stride}. Each needs a whole input and a whole target. How many windows are "
            "there?",
            n=n,
            length=length,
            stride=stride,
        ),
        number(len(starts)),
        tr(
            "With its target, a window needs {needs} tokens. So the starts are 0, {stride} "
            "and so on, up to {last}.",
            needs=length + 1,
            stride=stride,
            last=starts[-1],
        ),
        {
            number(count + 1): tr(
                "The last of those has an input, but its target runs one token off the end."
            ),
            number(n // stride): tr("A window that starts near the end has no room to finish."),
            number(n // length): tr(
                "That lays them end to end. With a stride below the length, windows overlap."
            ),
        },
    )


@work_it_out
def perplexity(rng: Generator) -> Draw:
    scale = between(rng, 1, 10)
    a, b = (scale * root**2 for root in some(rng, range(1, 7), 2))
    require(min(a, b) > 1 and a * b <= 900 and (a + b) % 2 == 0)
    loss = np.mean([surprise(np.log([1, n - 1]), 0) for n in (a, b)])
    return Draw(
        tr(
            "A text has two targets. A model gave them the probabilities 1/{a} and 1/{b}. "
            "What is its perplexity on this text?",
            a=a,
            b=b,
        ),
        number(np.exp(loss)),
        tr("The loss is (log {a} + log {b}) / 2, and e to that power is √({a} × {b}).", a=a, b=b),
        {
            number((a + b) / 2): tr(
                "Take the mean of the surprises, which are logarithms, and only then undo the "
                "logarithm."
            ),
            number(a * b): tr("That adds the surprises up. The loss is their mean."),
            number(b): tr("That marks only the last target. A model is marked at every position."),
        },
    )


@choose
def best_model(rng: Generator) -> Draw:
    names = some(rng, "WXYZ", 4)
    level = between(rng, 70, 90)
    marks = dict(
        zip(
            names,
            [
                (between(rng, 15, 30), between(rng, 40, 60)),
                (between(rng, 2, 5), between(rng, 65, 110)),
                (level, level + between(rng, 1, 4)),
                (between(rng, 110, 130), between(rng, 140, 190)),
            ],
        )
    )
    trained, held_out = zip(*(marks[name] for name in "WXYZ"))
    return Draw(
        tr(
            "Four models share a tokenizer, and have these perplexities. Which should "
            "predict a new story best?"
        )
        + table(
            {tr("Model"): "WXYZ", tr("On training text"): trained, tr("On held-out text"): held_out}
        ),
        min(marks, key=lambda name: marks[name][1]),
        tr(
            "Only held-out text is new to a model, and lower is better. The lowest there is "
            "{best}.",
            best=min(held_out),
        ),
        {
            names[1]: tr(
                "It remembers its training text, and does much worse on other text. That is "
                "overfitting."
            ),
            names[2]: tr(
                "A small gap shows little overfitting, but a model can be equally poor on both."
            ),
            names[3]: tr(
                "Perplexity is how many tokens the model seems to be choosing among, so lower "
                "is better."
            ),
        },
    )
