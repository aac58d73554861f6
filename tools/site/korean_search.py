"""Indexes Hangul apart from the Latin that it touches, as in "BPE는". korean_search.js searches."""

import json
import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.search.en import SearchEnglish
from sphinx.util.typing import ExtensionMetadata

from lessons_lib._language import tr

WORD = re.compile(r"[가-힣]+|[^\W가-힣]+")
FOUND = "Search finished, found one page matching the search query."
NOT_FOUND = (
    "Your search did not match any documents. Please make sure that all words are spelled "
    "correctly and that you've selected enough categories."
)


class SearchKorean(SearchEnglish):
    """The English words on a Korean page are stemmed as on an English one."""

    lang = "ko"

    @property
    def js_splitter_code(self) -> str:  # type: ignore[override]
        """With two texts: Sphinx's Korean for the first is empty, and for the second misleads."""
        found = [tr("Results: {n}", n="${resultCount}")]
        words = json.dumps({FOUND: found, NOT_FOUND: tr("No page has all of these words.")})
        script = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
        return f"{script}\nObject.assign(Documentation.TRANSLATIONS, {words});"

    def split(self, input: str) -> list[str]:
        return WORD.findall(input)


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_search_language(SearchKorean)
    return {"parallel_read_safe": True}
