"""What can be checked of a Korean text without reading it."""

import re
from decimal import Decimal

from markdown_it import MarkdownIt

HANGUL = re.compile("[가-힣]")
NUMBER = r"(?<![\d.])\d+(?:,\d{3})*(?:\.\d+)?"
UNITS = {"hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
KOREAN_UNITS = {"조": 10**12, "억": 10**8, "만": 10**4, "천": 10**3}
# A number that English spells out may become digits, or one of these.
WORDS = {
    "three": (3, "세|셋|석|사흘|삼"),
    "four": (4, "네|넷|넉|나흘"),
    "five": (5, "다섯"),
    "six": (6, "여섯"),
    "seven": (7, "일곱"),
    "eight": (8, "여덟"),
    "nine": (9, "아홉"),
    "ten": (10, "열|십"),
    "eleven": (11, "열한|열하나"),
    "twelve": (12, "열두|열둘"),
    "thirteen": (13, "열세|열셋"),
    "fourteen": (14, "열네|열넷"),
    "fifteen": (15, "열다섯"),
    "sixteen": (16, "열여섯"),
    "seventeen": (17, "열일곱"),
    "eighteen": (18, "열여덟"),
    "nineteen": (19, "열아홉"),
    "twenty": (20, "스무|스물"),
    "thirty": (30, "서른"),
    "forty": (40, "마흔"),
    "fifty": (50, "쉰"),
    "sixty": (60, "예순"),
    "seventy": (70, "일흔"),
    "eighty": (80, "여든"),
    "ninety": (90, "아흔"),
}
IMPLIED = {
    r"zeros?|nought|none|nothing": (0,),
    r"ones?|once|first|single|an?": (1,),
    r"twos?|twice|second|double[sd]?|doubling|half|halve[sd]|halving|both|pairs?|squared?": (2,),
    r"thirds?|triples?|thrice": (3,),
    r"fourths?|quarters?": (4,),
    r"fifths?": (5,),
    r"sixths?": (6,),
    r"sevenths?": (7,),
    r"eighths?": (8,),
    r"ninths?": (9,),
    r"tenths?|tenfold": (10,),
    r"dozen|twelfth": (12,),
    r"hex|hexadecimal|sixteenth": (16,),
    r"hundredths?": (100,),
    r"thousandths?": (1000,),
    r"millionths?": (10**6,),
}
# These change with the last sound of the word before them, which an inserted value leaves open.
PARTICLE = (
    r"""\}[`'"”’\]]*"""
    r"([은는을를과와나여였예]|으?로|가(?!지)|라(?!디안)|이(?![며고면어었므지니기])|\([이으]\))"
)
ENGLISH_GRAMMAR = re.compile(
    r"(?i)\b(the|an|is|are|was|of|to|and|you|your|it|its|that|this|with|for|not|must|has|by|than)\b"
)
QUOTED = re.compile(r"""```.*?```|`[^`]*`|\$[^$]*\$|"[^"]*"|“[^”]*”|'[^']*'|‘[^’]*’""", re.S)


def number_faults(english, korean):
    """Each number that only one of the two texts has."""
    english, korean = (re.sub(r"\]\([^)]*\)", "]", text) for text in (english, korean))
    written, spelled = _english_numbers(english)
    theirs, plain = _korean_numbers(korean), {_value(n) for n in re.findall(NUMBER, korean)}
    implied = {n for word, ns in IMPLIED.items() if _has(word, english) for n in ns}
    for number in sorted(written - theirs - plain):
        yield f"the Korean lacks the number {number:f}"
    for number, in_korean in sorted(spelled.items()):
        if number not in theirs and not re.search(in_korean, korean):
            yield f"the Korean lacks the number {number}, which the English spells out"
    as_digits = {_value(n) for n in re.findall(NUMBER, english)}
    known = written | as_digits | spelled.keys() | implied
    only = {n * 10**4 for n in known if f"{Decimal(n):f}만" in korean}  # 5만 is also "only 5"
    for number in sorted(theirs - known - only):
        yield f"the English lacks the number {number:f}"


def _has(words, text):
    return re.search(rf"(?i)\b({words})\b", text)


def _value(digits):
    return Decimal(digits.replace(",", "")).normalize()


def _english_numbers(text):
    """Those in digits; and those in words, each with a pattern for its Korean words."""
    units = "|".join(UNITS)
    found = re.findall(rf"({NUMBER})(?:\s({units})\b)?", text)
    written = {(_value(digits) * UNITS.get(unit, 1)).normalize() for digits, unit in found}
    values = {"one": 1, "two": 2} | {word: value for word, (value, _) in WORDS.items()}
    word, spelled = "|".join([*values, *UNITS]), {}
    for run in re.findall(rf"(?i)(?<!\d\s)\b(?:{word})(?:[-\s](?:{word}))*\b", text):
        parts, number = re.split(r"[-\s]", run.lower()), 0
        for part in parts:
            number = (number or 1) * UNITS[part] if part in UNITS else number + values[part]
        if parts[-1] in UNITS:
            spelled[number] = "[백천만억조]"
        elif number > 2:
            spelled[number] = WORDS[parts[0]][1] if parts[0] in WORDS else ""
    return written, spelled


def _korean_numbers(text):
    """1억 3,500만 is one number."""
    unit = r"(?:천만|백만|[조억만천])"
    numbers = set()
    for run in re.findall(rf"(?:{NUMBER}[조억] ?(?=\d))*{NUMBER}(?:{unit})?", text):
        parts = re.findall(rf"({NUMBER})(천만|백만|[조억만천])?", run)
        scale = KOREAN_UNITS | {"": 1, "천만": 10**7, "백만": 10**6}
        numbers.add(sum(_value(digits) * scale[name] for digits, name in parts).normalize())
    return numbers


def particle_faults(template):
    for found in re.finditer(PARTICLE, template):
        yield f"the particle {found[1]} depends on the value before it"


def english_faults(text):
    """Each run of English that is not code, and is not marked as an example by quotes."""
    for run in re.findall(
        r"[A-Za-z][A-Za-z’,-]*(?: [A-Za-z][A-Za-z’,-]*){3,}", QUOTED.sub("|", text)
    ):
        if ENGLISH_GRAMMAR.search(run):
            yield f"English is left: {run!r}"


def markdown_faults(source):
    """English outside italics and links, and marks that would show or strike through."""
    for block in MarkdownIt("commonmark").enable("table").parse(source):
        depth, pieces = 0, []
        for token in block.children or []:
            depth += token.nesting if token.tag in ("em", "a") else 0
            is_prose = token.type == "text" and not depth
            pieces.append(token.content if is_prose else " " if token.type == "softbreak" else "|")
        prose = re.sub(r"\$\$.*?\$\$|\$[^$]*\$", "|", "".join(pieces))
        yield from english_faults(prose)
        if re.search(r"\*\S|\S\*", prose):
            yield f"a * would show; close the mark before a bracket or a quote: {prose[:60]!r}"
        if prose.count("~") > 1:
            yield f"Jupyter strikes through what is between two ~: {prose[:60]!r}"
