"""How an LMS names a student's files, on the way out and on the way back, and which are later.

Canvas: `lib/content_zipper.rb`, `quizzes/quiz_submission_zipper.rb`, and
`infer_comment_context_from_filename` in its assignment model.
Moodle: `mod/assign/classes/downloader.php` and `mod/assign/feedback/file/importziplib.php`.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from lessons_lib.grading.intake.people import CANVAS

MOODLE, BLACKBOARD = "moodle", "blackboard"
SAME_TIME = 60  # seconds: files whose times are nearer may be from one download

_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+(?:_(?P<file>.*))?")
_BLACKBOARD = re.compile(r".*?_(?P<id>[^_]+)_attempt_(?P<date>\d{4}(?:-\d\d){5})_?(?P<file>.*)")
_QUIZ = re.compile(r"(?P<name>.*?)(?P<id>\d+)_question_\d+_(?P<number>\d+)_(?P<file>.+)")
_UPLOAD = r"_(?P<late>LATE_|late_)?(?P<id>\d+)_(?P<number>\d+)_(?P<file>.+)"
_TYPED = re.compile(r"(?P<name>.*?)_(?:LATE_|late_)?(?P<id>\d+)_(?P<file>(?:text|link)\.html)")
ANONYMOUS_CANVAS = re.compile(r"(LATE_)?anon_[A-Za-z0-9]{5}_\d+_.+")


@dataclass(frozen=True)
class LmsName:
    lms: str
    name: str
    id: str  # the LMS's id for the user, or Moodle's number for them in this assignment
    file: str  # what the student called it; "" for a folder
    number: int = 0  # which is greater for a later upload
    late: bool | None = None  # only Canvas's names say
    feedback: str = ""  # the name under which the LMS takes a page back, if it takes one


@dataclass(frozen=True)
class Stamp:
    """What the LMS says of when a copy was handed in. Each part is 0 or None if it does not."""

    number: int = 0  # Canvas's id for the file, or Blackboard's date for the attempt
    date: float = 0  # in Moodle's worksheet
    late: bool | None = None
    time: float = 0  # of the files in the archive

    def signs(self, other: "Stamp") -> list[int]:
        """From the surest sign on: 1 for each by which this is later, and -1 by which earlier."""
        if self.number and other.number:
            return [_sign(self.number - other.number)]
        gaps = [
            self.date - other.date if self.date and other.date else 0,
            0 if self.late is None or other.late is None else self.late - other.late,
            int((self.time - other.time) / SAME_TIME) if self.time and other.time else 0,
        ]
        return [_sign(gap) for gap in gaps if gap]


def read_name(name: str, known: Collection[str] = ()) -> LmsName | None:
    """What the name of a file or a folder at the top of an archive says.

    Where a student's or a group's name ends in digits, the `known` ids decide.

    >>> read_name("김하늘_LATE_101_5001_hw1.ipynb").feedback
    '김하늘_LATE_101_5001_feedback.html'
    >>> read_name("Ada Lovelace_12_assignsubmission_file_").id
    '12'
    >>> [read_name("team1101_question_7_5001_hw1.ipynb", known).id for known in ([], ["101"])]
    ['1101', '101']
    """
    if found := _MOODLE.fullmatch(name):
        number = found["id"] or ""  # the group of those who have none has no number
        back = moodle_feedback_name(found["name"], number)
        return LmsName(MOODLE, found["name"], number, found["file"] or "", feedback=back)
    if found := _BLACKBOARD.fullmatch(name):
        date = int(found["date"].replace("-", ""))
        return LmsName(BLACKBOARD, "", found["id"], found["file"], date)
    readings = list(_canvas_readings(name))
    return next((each for each in readings if each.id in known), readings[0] if readings else None)


def _canvas_readings(name: str) -> Iterator[LmsName]:
    """The likeliest first."""
    if found := _QUIZ.fullmatch(name):  # nothing parts the name from the id
        digits, number = found["id"], int(found["number"])
        for at in range(len(digits)):
            yield LmsName(CANVAS, found["name"] + digits[:at], digits[at:], found["file"], number)
    elif first := re.fullmatch(f"(?P<name>.*?){_UPLOAD}", name):
        # Canvas takes `_1_` out of a name, but leaves `_1` at its end.
        second = re.fullmatch(rf"(?P<name>.{{{first.start('id')}}}\d+){_UPLOAD}", name)
        readings = [first, second] if second and not first["late"] else [first]
        if len(first["id"]) <= 2 < len(first["number"]):  # more like "team 1" than a user's id
            readings.reverse()
        for found in readings:
            back, number = f"{name[: found.end('number')]}_feedback.html", int(found["number"])
            late = bool(found["late"])
            yield LmsName(CANVAS, found["name"], found["id"], found["file"], number, late, back)
    elif found := _TYPED.fullmatch(name):  # there is no file for a page to answer
        yield LmsName(CANVAS, found["name"], found["id"], found["file"])


def moodle_feedback_name(name: str, number: str) -> str:
    """Moodle splits at underscores, and passes over a name that begins with a dot or a tilde."""
    name = re.sub(r'[_<>:"/\\|?*]', " ", name).strip(" .~") or "Participant"
    return f"{name}_{number}_assignsubmission_file_/feedback.html"


def _sign(number: float) -> int:
    return (number > 0) - (number < 0)
