"""The Korean edition says and does what the English one does today.

What needs Korean to mend is marked `extended`, so that anyone can change the English.
"""

import gettext

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from lessons_lib import use_language
from lessons_lib.course import notebooks_folder
from tools.translation import catalogues, cells

FILES = catalogues.files()
ENGLISH = {
    "intro": "Twelve tokens cost 1.5 million, as [lesson 04](04.ipynb) shows.",
    "chips": 'text = "the cat"  # any text\nshow(text[:3], title=f"{n} of {all} tokens")',
}
KOREAN = {
    "intro": "[04강](04.ipynb)에서 보았듯이 토큰 열두 개의 비용은 150만입니다.",
    "chips": 'from lessons_lib import use_language\nuse_language("ko")\n'
    'text = "the cat"  # 아무 텍스트\nshow(text[:3], title=f"토큰 {all}개 중 {n}개")',
}


@pytest.mark.extended
@pytest.mark.parametrize("path", cells.ORIGINALS, ids=lambda path: path.stem)
def test_the_notebook_has_not_drifted(path):
    faults = cells.faults(path)
    assert not faults, "\n".join([*faults, "See docs/adding-a-lesson.md."])


def test_no_korean_notebook_lacks_an_english_one():
    korean = notebooks_folder() / "ko"
    found = {*korean.glob("[0-9][0-9]_*.ipynb"), *korean.glob("solutions/hw*.ipynb")}
    assert found <= set(map(cells.in_korean, cells.ORIGINALS))


@pytest.mark.extended
@pytest.mark.parametrize("name", FILES)
def test_the_messages_have_not_drifted(name):
    faults = list(catalogues.faults(name))
    assert not faults, "\n".join([*faults, "See docs/adding-a-lesson.md."])


def test_the_compiled_catalogue_says_what_the_po_files_do():
    with catalogues.COMPILED.open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    stale = [
        message
        for message, text in catalogues.read_all().items()
        if text
        != (compiled.ngettext(*message, 2) if type(message) is tuple else compiled.gettext(message))
    ]
    assert not stale, "run python -m tools.translation messages"


def test_a_language_that_we_lack_is_refused():
    with pytest.raises(ValueError, match="one of en, ko, not 'korean'"):
        use_language("korean")


def faults_of(english, korean):
    def notebook(sources):
        kinds = {"intro": new_markdown_cell, "chips": new_code_cell}
        return [kinds[name](source, id=name) for name, source in sources.items()]

    entries = {cell.id: [cells.fingerprint(cell), "{} of {} tokens"] for cell in notebook(ENGLISH)}
    return list(cells.notebook_faults(notebook(english), notebook(korean), entries))


def test_a_faithful_translation_has_no_fault():
    assert faults_of(ENGLISH, KOREAN) == []


@pytest.mark.parametrize(
    ("cell", "old", "new"), [("intro", "shows", "hides"), ("chips", "any text", "some text")]
)
def test_a_change_to_the_english_is_named(cell, old, new):
    changed = ENGLISH | {cell: ENGLISH[cell].replace(old, new)}
    assert faults_of(changed, KOREAN) == [
        f"cell {cell}: the English has changed since it was translated"
    ]


@pytest.mark.parametrize(
    ("cell", "old", "new", "fault"),
    [
        ("intro", "150만", "15만", "the Korean lacks the number 1500000"),
        ("intro", "열두", "열세", "the Korean lacks the number 12"),
        ("intro", "비용은", "7가지 비용은", "the English lacks the number 7"),
        ("intro", "(04.", "(ko04.", "the links differ"),
        ("intro", "토큰", "**토큰(token)**은", "a * would show"),
        ("intro", "입니다.", "입니다. That is the whole cost.", "English is left"),
        ("chips", "[:3]", "[:4]", "the code differs"),
        ("chips", "show(", "print(", "the code differs"),
        ("chips", "{all}", "{most}", "the code differs"),
        ("chips", '"the cat"', '"고양이"', "'the cat' is not recorded as shown text"),
        ("chips", "{n}개", "{n}를", "the particle 를 depends"),
        ("chips", "아무 텍스트", "any of the texts", "English is left"),
        ("chips", 'use_language("ko")', "", "must set the language"),
    ],
)
def test_a_fault_in_the_korean_is_named(cell, old, new, fault):
    found = faults_of(ENGLISH, KOREAN | {cell: KOREAN[cell].replace(old, new)})
    assert any(line.startswith(f"cell {cell}: ") and fault in line for line in found)


def test_a_missing_cell_is_named():
    assert "['intro']" in faults_of(ENGLISH, {"chips": KOREAN["chips"]})[0]


@pytest.mark.parametrize(
    ("korean", "fault"),
    [
        ("", "not translated"),
        ("{name} 값은 1보다 커야 합니다", "the gaps differ"),
        ("{name}은 1보다 커야 합니다: {value:g}", "the particle 은"),
        ("{name}(이)가 1보다 커야 합니다: {value:g}", "the particle (이)"),
        ("{name} 값은 2보다 커야 합니다: {value:g}", "the Korean lacks the number 1"),
    ],
)
def test_a_fault_in_a_message_is_named(korean, fault):
    found = catalogues.message_faults("{name} must be above 1, not {value:g}", korean)
    assert any(line.startswith(fault) for line in found)


def test_a_changed_message_is_named(monkeypatch):
    changed = {"Not so far.": "showing.py"}
    monkeypatch.setattr(catalogues, "read", lambda _: {"Not yet.": "아직 아닙니다."})
    monkeypatch.setattr(catalogues, "extracted", lambda: {"exercises": changed})
    found = list(catalogues.faults("exercises"))
    assert "exercises.po, showing.py: not translated: 'Not so far.'" in found
    assert "exercises.po: the English has changed, moved or gone: 'Not yet.'" in found


@pytest.mark.extended
def test_every_group_of_messages_has_its_file():
    assert sorted(catalogues.extracted()) == FILES
