"""Canvas's and Moodle's files, in the form that their source code writes and reads."""

import re

from tests.grading.notebooks import FILE
from tests.grading.term import saved, work

CANVAS_SHEET = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (77),Homework 4 (78),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,25.00,25.00,(read only)
"김, 하늘",101,202631000001,s1,A,,7.00,28.00
"김, 하늘",102,202631000002,s2,A,,,
"Lovelace, Ada",103,202631000003,s3,B,,EX,
"Student, Test",999,,0a1b2c,A,,,
"""
CANVAS_FILES = {
    f"김하늘_101_5001_{FILE}": work(),
    f"김하늘_LATE_102_5002_{FILE}": work(2),
    "김하늘_LATE_102_5003_notes_2026_03_01.pdf": b"%PDF",
}
ENGLISH = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"'
)


def moodle_sheet(numbers=(11, 12, 13), header=ENGLISH, word="Participant "):
    late = "Submitted for grading - 2 hours 5 mins late"
    rows = [
        ("하늘 김", "Submitted for grading"),
        ("하늘 김", late),
        ("Ada O'Lovelace", "No submission"),
    ]
    lines = [
        f'"{word}{number}","{name}",s{n}@example.org,"{status}",,25.00,Yes,-,-,'
        for n, (number, (name, status)) in enumerate(zip(numbers, rows), start=1)
    ]
    return "\ufeff" + "\n".join([header, *lines, ""])


def worksheet(names, *, groups=None, emails=True, status="Submitted for grading", date="-"):
    """Moodle's, for `names` by participant number. Anonymous submissions may show no names."""
    columns = {"Identifier": [f"Participant {number}" for number in names]}
    if any(names.values()):
        columns["Full name"] = names.values()
    if emails:
        logins = (re.sub(r"\W", "", name).lower() for name in names.values())
        columns["Email address"] = [f"{s}{n % 100}@example.org" for s, n in zip(logins, names)]
    columns |= {"Status": [status] * len(names)} | ({"Group": groups} if groups else {})
    rest = {"Grade": "", "Maximum Grade": "25.00", "Last modified (submission)": date}
    columns |= {heading: [cell] * len(names) for heading, cell in rest.items()}
    return saved([columns, *zip(*columns.values())])


def moodle_files(numbers=(11, 12), file=FILE, joint="_/"):
    return {
        f"하늘 김_{number}_assignsubmission_file{joint}{file}": content
        for number, content in zip(numbers, [work(), work(2)])
    }


def canvas_takes(name):
    """The user and the file that Canvas attaches an uploaded page to."""
    return tuple(part for part in name.split("/")[-1].split("_") if re.fullmatch(r"\d+", part))[:2]


def moodle_takes(name):
    """The participant that Moodle gives an uploaded page to."""
    _, number, kind, plugin, *_ = name.split("/")[0].split("_", 4)
    assert (kind, plugin) == ("assignsubmission", "file")
    return int(number)
