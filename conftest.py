"""Rules for the whole run: the notebooks download nothing, and in CI nothing is skipped."""

import os
from pathlib import Path

import pytest

# A stranger's clone lacks the reference data, and there the tests that read it must skip.
SKIPS_FAIL = os.environ.get("CI") == "true" and (Path(__file__).parents[1] / "shared").is_dir()


def pytest_configure(config):
    # Containers often set this, and each kernel would then spend a second compiling its libraries.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if config.getoption("numprocesses", None):  # each worker has a core, and inherits these
        os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A notebook's cells, and tests that share a costly fixture, stay with one worker."""
    for item in items:
        runs_a_lesson = item.path.parent.name == "notebooks" and item.path.suffix == ".py"
        if not runs_a_lesson:
            item.add_marker(pytest.mark.xdist_group(f"{item.path.parent.name}-{item.path.stem}"))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item):
    if item.path.suffix != ".ipynb":
        return (yield)
    with pytest.MonkeyPatch.context() as patch:  # nbval's kernel starts here, and inherits these
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setenv("HF_HUB_CACHE", str(item.config.rootpath / "build" / "empty-hub-cache"))
        return (yield)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport():
    return no_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report():
    return no_skip_in_ci((yield))


def no_skip_in_ci(report):
    if report.skipped and SKIPS_FAIL:
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr}"
        vars(report).pop("wasxfail", None)
    return report
