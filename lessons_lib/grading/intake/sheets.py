"""A CSV or a workbook as a spreadsheet saves it, and what a spreadsheet does to its cells."""

import csv
import io
import re
import unicodedata
import warnings
from dataclasses import dataclass, field
from typing import Any

from lessons_lib.grading.intake.archives import Allowance, open_zip
from lessons_lib.text import decode_sheet

_SEPARATORS = "\t;,|"  # of two that fit equally well, the first: names hold commas
_ROUNDED = re.compile(r"\d(?:[.,](\d+))?E\+(\d\d)", flags=re.IGNORECASE)


@dataclass
class Sheet:
    name: str  # for messages
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)  # where each row that was read begins
    separator: str = ","
    first_line: str = ""  # such as "sep=;"
    plain_utf8: bool = False  # whether it was UTF-8 with no byte order mark

    def place(self, row: int) -> str:
        return f"{self.name}, line {self.lines[row]}"

    def cell(self, row: int, column: int) -> str:
        return self.rows[row][column] if column < len(self.rows[row]) else ""

    def put(self, row: int, column: int, value: str) -> None:
        self.rows[row] += [""] * (column + 1 - len(self.rows[row]))
        self.rows[row][column] = value

    @property
    def width(self) -> int:
        return max(map(len, self.rows), default=0)

    @property
    def decimal_mark(self) -> str:
        commas = (re.fullmatch(r"\d+,\d+", cell) for row in self.rows for cell in row)
        return "," if self.separator != "," and any(commas) else "."

    def text(self) -> str:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator).writerows(self.rows)
        return self.first_line + text.getvalue()


def read_sheet(content: bytes, name: str, encoding: str | None = None, *, option: str) -> Sheet:
    """`option` is the way to name another encoding."""
    text, found, notice = decode_sheet(content, encoding=encoding, name=name, option=option)
    if notice:
        warnings.warn(notice, UnicodeWarning, stacklevel=2)
    sheet = Sheet(name, plain_utf8=found == "UTF-8")
    if named := re.match(r'"?sep=(.)"?[,;\t]*(\r\n?|\n)', text, flags=re.IGNORECASE):
        sheet.separator, sheet.first_line, text = named[1], named[0], text[named.end() :]
    else:
        best = max(_SEPARATORS, key=lambda separator: _fit(text, separator))
        sheet.separator = best if best in text else ","

    reader = csv.reader(io.StringIO(text, newline=""), delimiter=sheet.separator, strict=True)
    line = first = 2 if named else 1
    try:
        for row in reader:
            sheet.rows.append(row)
            sheet.lines.append(line)
            line = first + reader.line_num
    except csv.Error:
        raise open_quote(f"{name}, line {line}") from None
    return sheet


def read_workbook(content: bytes, name: str) -> Sheet:
    """The sheet that was open when an .xlsx was saved, with the values that it showed."""
    import openpyxl

    try:
        Allowance(files=1_000, megabytes=100).spend(open_zip(io.BytesIO(content)).infolist())
        with warnings.catch_warnings(action="ignore"):  # of styles, which are nothing to us
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        active: Any = book.active
        active.reset_dimensions()  # which some programs state wrongly
        rows = [list(map(_as_shown, row)) for row in active.iter_rows()]
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise ValueError(f"{name} cannot be read as an .xlsx ({error}); save it as CSV") from None
    return Sheet(name, rows, list(range(1, len(rows) + 1)))


def _as_shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and cell.value % 1 == 0:
        if abs(cell.value) >= 1e15:  # a spreadsheet keeps 15 digits, so this id is damaged
            return f"{cell.value:.5E}"
        zeros = re.fullmatch("0+", cell.number_format or "")
        return str(int(cell.value)).zfill(len(zeros[0]) if zeros else 0)
    return "" if cell.value is None else str(cell.value)


def open_quote(place: str) -> ValueError:
    return ValueError(
        f'{place}: a cell begins with a quote (") and does not end with one; close it or remove it'
    )


def _fit(text: str, separator: str) -> tuple[int, int]:
    """How many lines hold `separator` outside quotes, and how often in all."""
    counts = [line.count(separator) for line in re.sub(r'"[^"]*"', "", text).splitlines()]
    return sum(map(bool, counts)), sum(counts)


def as_text(value: str) -> str:
    """`value`, with an apostrophe before anything that a spreadsheet would take for a formula.

    >>> as_text("=1+1"), as_text("김하늘"), as_text("-2.5")
    ("'=1+1", '김하늘', '-2.5')
    """
    # Where the list separator is a semicolon, Excel starts a new cell after each one.
    value = re.sub(r"([;\t\r\n])(?=[ \"]*[=+\-@])", r"\1'", value)
    formula = re.match(r"\s*[=+\-@＝＋－＠]|[\t\r]", value)
    return f"'{value}" if formula and not re.fullmatch(r"-\d+([.,]\d+)?", value) else value


def as_number(cell: str) -> float | None:
    """The number in a cell. "+2" is none: it may mean two more.

    >>> as_number(" 4,5"), as_number("１７．０"), as_number("+2"), as_number("excused")
    (4.5, 17.0, None, None)
    """
    digits = unicodedata.normalize("NFKC", tidy(cell))  # a Korean keyboard can type them wide
    number = re.fullmatch(r"-?(\d{1,15}([.,]\d*)?|[.,]\d+)([eE][-+]?0?[012])?", digits)
    return float(number[0].replace(",", ".")) if number else None


def as_id(cell: str) -> str:
    """An id, without the format of a number that a spreadsheet gave it.

    >>> as_id("20,260,002"), as_id("２０２６.0"), as_id("007"), as_id("a.1")
    ('20260002', '2026', '007', 'a.1')
    """
    digits = unicodedata.normalize("NFKC", tidy(cell))
    number = re.fullmatch(r"(\d{1,3}(?:[,. ]\d{3})+|\d+)(?:[.,]00?)?", digits)
    return re.sub(r"\D", "", number[1]) if number else tidy(cell)


def tidy(cell: str) -> str:
    """A cell without what cannot be seen in it, or only marks it as text.

    >>> tidy("'=Ada  L "), tidy('="007"')
    ('=Ada L', '007')
    """
    cell = re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell))
    cell = " ".join(cell.split())
    return re.sub(r"""^="(\d+)"$|^' ?(?=[=+\-@＝＋－＠\d])""", r"\1", cell)


def reads_as(cell: str, original: str) -> bool:
    """Whether `cell` says what `original` said, as text or as a number."""
    if cell == original or tidy(cell) == tidy(original):
        return True
    return as_number(cell) is not None and as_number(cell) == as_number(original)


def is_damaged(cell: str) -> bool:
    """Whether a spreadsheet seems to have lost some of `cell` on saving it."""
    return bool(re.search(r"\?|\ufffd|^#(N/A|#+|.+!)$", cell) or _ROUNDED.fullmatch(tidy(cell)))


def damaged_from(cell: str, original: str) -> bool:
    """Whether `cell` is what is left of `original` after such a loss.

    >>> damaged_from("???", "김하늘"), damaged_from("2.02631E+11", "202631000123")
    (True, True)
    >>> damaged_from("???", "Ada"), damaged_from("2.02631E+11", "202641000123")
    (False, False)
    """
    cell, original = tidy(cell), tidy(original)
    if (rounded := _ROUNDED.fullmatch(cell)) and original.isdecimal():
        step = 10.0 ** (int(rounded[2]) - len(rounded[1] or ""))
        return abs(float(cell.replace(",", ".")) - float(original)) <= step / 2
    return (
        cell != original
        and len(cell) == len(original)
        and all(a == b or (a in "?\ufffd" and not b.isascii()) for a, b in zip(cell, original))
    )
