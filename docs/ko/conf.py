"""The Korean half of the site, which the English build starts. These settings differ."""

from pathlib import Path
from runpy import run_path

english = run_path(str(Path(__file__).parents[1] / "conf.py"))
globals().update({name: value for name, value in english.items() if name.islower()})

language = "ko"
extensions = [
    "myst_nb",
    "front_page",
    "korean_pages",
    "korean_search",
    "language_switch",
    "lesson_pages",
    "lesson_search",
    "live_links",
    "mathml",
    "theme_words",
]
myst_url_schemes = ["http", "https", "mailto", "english"]  # see korean_pages
html_show_sphinx = False  # the theme builds that credit in English word order
