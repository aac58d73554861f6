"""The static site, in both languages. Build it with: sphinx-build -W docs build/site"""

import logging
import os
import sys
import warnings
from pathlib import Path

PARTS = Path(__file__).parents[1] / "tools" / "site"
sys.path.insert(0, str(PARTS))
logging.getLogger("traitlets").setLevel(logging.WARNING)  # or each kernel announces itself
warnings.filterwarnings("ignore", "Proactor event loop")  # zmq on Windows, which then copes

project = html_title = "Text In, Text Out"
language = "en"
extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx.ext.napoleon",
    "front_page",
    "korean_build",
    "language_switch",
    "lesson_pages",
    "lesson_search",
    "live_links",
    "mathml",
    "reference_page",
]
exclude_patterns = ["ko"]  # a project of its own, which korean_build builds

nb_execution_mode = "off"  # lesson_pages runs them
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_dmath_allow_digits = False  # "$5 or $6" is not a formula
myst_heading_anchors = 3
smartquotes_action = "D"  # dashes only: in a course on tokens, quotation marks stay as typed
highlight_language = "none"

default_role = "code"  # docstrings put code in single backticks
napoleon_use_ivar = True
add_module_names = False
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
python_maximum_signature_line_length = 88
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_theme_options = {}
if repository := os.environ.get("GITHUB_REPOSITORY"):  # so a fork's site links to the fork
    address = f"{os.environ['GITHUB_SERVER_URL']}/{repository}"
    html_theme_options["footer_icons"] = [{"name": repository, "html": repository, "url": address}]
templates_path = [str(PARTS / "templates")]
html_static_path = [str(PARTS / "static"), str(PARTS.parents[1] / "lessons_lib/views/style.css")]
html_css_files = ["style.css", "site.css"]
html_js_files = ["site.js"]
html_math_renderer = "mathml"
html_copy_source = False
html_show_copyright = False
