import re
from pathlib import Path

from lessons_lib import tokenization

FOLDER = Path(tokenization.__file__).parent
TOP = [path.stem for path in FOLDER.glob("*.py")] + [
    p.parent.name for p in FOLDER.glob("*/plain.py")
]


def test_at_most_20_files_stand_at_the_top():
    assert len(TOP) <= 20


def test_the_docstring_lists_each_of_them_once():
    listed = re.findall(r"(?m)^(\w+)  +\S", tokenization.__doc__)
    assert sorted([*listed, "__init__"]) == sorted(TOP)
