"""environment.yml keeps step with pyproject.toml, in a form that Binder reads."""

import re
import tomllib
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
ENVIRONMENT = yaml.safe_load((ROOT / "environment.yml").read_text(encoding="utf-8"))
*CONDA, PIP = ENVIRONMENT["dependencies"]


def test_it_has_the_projects_requirements_with_the_same_bounds():
    lines = (line.partition(";")[0] for line in CONDA + PIP["pip"])
    listed = {line.replace("_", "-").replace("-base", "") for line in lines}
    project, (_, *tools) = PROJECT["project"], PROJECT["dependency-groups"]["test"]
    needed = [*project["dependencies"], *project["optional-dependencies"]["instructor"], *tools]
    assert {line.partition(";")[0] for line in needed} - listed == set()


def test_binder_can_read_it():
    """repo2docker finds the version only after `=`, and copies the project only for a `.` path."""
    assert re.fullmatch(r"python=3\.\d+", CONDA[0])
    assert "-e ." in PIP["pip"]
    assert ENVIRONMENT["channels"] == ["conda-forge", "nodefaults"]
