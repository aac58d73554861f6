"""Exercise 1: a chat template."""

import numpy as np

from lessons_lib.exercises.exercise import Case, Exercise
from lessons_lib.exercises.inputs import rows

Chat = list[dict[str, str]]
TEXTS = ["Hi", "Why?", "Yes.", "봄비", "No", "Hi"]


def _chat(*texts: str, system: str | None = None) -> Chat:
    opening = [] if system is None else [{"role": "system", "content": system}]
    roles = ("user", "assistant")
    return opening + [{"role": roles[i % 2], "content": text} for i, text in enumerate(texts)]


def _random_chat(rng: np.random.Generator, size: int) -> Case:
    system = "Be brief." if rng.random() < 0.5 else None
    return (_chat(*rng.choice(TEXTS, (size + 1) // 2).tolist(), system=system),)


def _inst_format(messages: Chat) -> str:
    text = "<s>"
    for message in messages:
        if message["role"] == "system":
            text += "[SYS]" + message["content"] + "[/SYS]"
        elif message["role"] == "user":
            text += "[INST]" + message["content"] + "[/INST]"
        else:
            text += message["content"] + "</s>"
    return text


def _spoken(messages: Chat) -> Chat:
    return [message for message in messages if message["role"] != "system"]


def _alternates(messages: Chat) -> bool:
    roles = [message["role"] for message in messages if "content" in message]
    spoken = roles[1:] if roles[:1] == ["system"] else roles
    expected = [message["role"] for message in _chat(*spoken)]
    return len(roles) == len(messages) and bool(spoken) and spoken == expected


EXERCISE = Exercise(
    solution=_inst_format,
    examples=[
        (_chat("What is the capital of Korea?", system="Be brief."),),
        (_chat("Hi"),),
        (_chat("Hi", "Hello"),),
        (_chat("Hi", "Hello", "Hi", system="Be brief."),),
        (_chat("안녕", "네", "Why?", "So."),),
        (_chat(" Hi\n", " Yes ", system=" {0} "),),
        (_chat("", "", "", system=""),),
    ],
    random_case=_random_chat,
    more_cases=lambda: [
        *(
            (_chat(*said, system=system),)
            for said in rows(["", "a"], 4, 1)
            for system in (None, "", "a")
        ),
        (_chat("[INST]%s\\1", "b</s>", "<s>{content}", "</s>", system="[/SYS]"),),
    ],
    hints=[
        "Begin with `<s>`, and add to the text in a loop, with one branch for each role.",
        "Choose the branch by the message's role, not by its place in the list, since the "
        "system message may be missing. Add no spaces or line ends of your own.",
    ],
    mistakes={
        lambda messages: _inst_format(_spoken(messages)): "The system message is lost. Its "
        "content goes between `[SYS]` and `[/SYS]`.",
        lambda messages: _inst_format(messages).replace("SYS]", "INST]"): "You write the "
        "system message as if the user had said it. It has markers of its own.",
        lambda messages: _inst_format(messages).replace("</s>[", "</s><s>["): "You write a "
        "start token for each exchange. The whole chat has only one.",
        lambda messages: _inst_format(messages).replace("</s>", ""): "Your replies never end. "
        "Write `</s>` after each one.",
        lambda messages: _inst_format(messages).removeprefix("<s>"): "The start token `<s>` "
        "is missing from the beginning.",
    },
    properties={
        "Your text holds `<s>` {yours} times, not {expected}.": lambda text, _: text.count("<s>"),
        "Your text holds `[INST]` {yours} times, not {expected}.": lambda text, _: text.count(
            "[INST]"
        ),
        "The content of a message is missing from your text, or has been changed.": (
            lambda text, messages: all(message["content"] in text for message in messages)
        ),
    },
    features={
        "there is a system message": lambda messages: messages[0]["role"] == "system",
        "there is no system message": lambda messages: messages[0]["role"] != "system",
        "the chat ends with a reply": lambda messages: messages[-1]["role"] == "assistant",
        "the user speaks more than once": lambda messages: len(_spoken(messages)) > 2,
    },
    allows=_alternates,
)
