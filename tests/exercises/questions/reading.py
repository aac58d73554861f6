"""Reads a printed question, as a student would: its numbers, its code spans and its table."""

import re
from fractions import Fraction

NUMBER = r"(?<![\w.])[−-]?\d+(?:,\d{3})*(?:\.\d+|/\d+)?"


def numbers(text):
    found = re.findall(NUMBER, text)
    exact = [Fraction(each.replace("−", "-").replace(",", "")) for each in found]
    return [int(each) if each.denominator == 1 else each for each in exact]


def spans(text):
    return [span.replace("␣", " ") for span in re.findall("`([^`]*)`", text)]


def pairs(items):
    return list(zip(items[::2], items[1::2]))


class Printed:
    def __init__(self, wording):
        self.text, _, self.below = wording.partition("\n\n")
        self.numbers, self.spans = numbers(re.sub("`[^`]*`", "", self.text)), spans(self.text)
        lines = [line[1:-1].split("|") for line in self.below.splitlines() if "---" not in line]
        self.rows = {line[0].strip(): [cell.strip() for cell in line[1:]] for line in lines if line}

    def row(self, label):
        return numbers(" | ".join(self.rows[label]))

    def names(self, label="Token"):
        return spans(" ".join(self.rows[label]))

    @property
    def probs(self):
        return dict(zip(self.names(), self.row("Probability")))


def is_(*values):
    """The right option shows just these numbers."""
    return lambda option: numbers(option) == list(values)


def spells(tokens):
    return lambda option: spans(option) == list(tokens)


def says(text):
    return lambda option: option == text


def only_best(scores, best=max):
    """The key with the best score, which no other may share."""
    (winner,) = [key for key, score in scores.items() if score == best(scores.values())]
    return winner
