"""The packages that the browser's Python starts with: Pyodide's own builds, and our wheels."""

import hashlib
import io
import json
import shutil
import zipfile
from importlib.metadata import distribution
from pathlib import Path

from lessons_lib.course import PACKAGE

# All of these load while Pyodide starts, so no lesson has a cell that installs anything.
FROM_PYODIDE = (
    *("micropip", "ipython", "jedi"),  # the kernel's
    *("beautifulsoup4", "jinja2", "matplotlib", "numpy", "pygments", "regex"),
    *("safetensors", "tqdm"),
)
CARRIED = ("autograd", "chardet", "comm", "ipywidgets", "lazy-loader", "mistune")  # pure Python
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip")
LOCK = "pyodide-lock.json"
NOT_FOR_PYODIDE = {".pyc", ".so", ".pyd", ".dylib"}  # chardet has the source beside its binaries
NOT_FOR_LEARNERS = (PACKAGE / "notebooks", PACKAGE / "grading" / "editions")


def copy_pyodide(release: Path, folder: Path) -> None:
    """Copy what the course uses of a release. The whole of one is hundreds of megabytes."""
    _require(release, [*CORE, LOCK])
    lock = json.loads((release / LOCK).read_bytes())
    known = lock["packages"]
    used: dict[str, dict[str, str]] = {}
    waiting = list(FROM_PYODIDE)
    while waiting:
        if (name := waiting.pop().lower().replace("_", "-")) not in known:
            raise FileNotFoundError(f"--pyodide must be a full release; {release} lacks {name}")
        if name not in used:
            used[name] = known[name]
            waiting += known[name]["depends"]
    files = [*CORE, *(package["file_name"] for package in used.values())]
    _require(release, files)
    folder.mkdir(parents=True)
    for name in files:
        shutil.copyfile(release / name, folder / name)
    (folder / LOCK).write_text(json.dumps(lock | {"packages": used}), "utf-8")


def _require(release: Path, files: list[str]) -> None:
    if lacking := [name for name in files if not (release / name).is_file()]:
        raise FileNotFoundError(
            f"--pyodide must be an unpacked full release of Pyodide; {release} lacks {lacking[0]}"
        )


def write_wheels(site: Path) -> list[str]:
    """Pack the library, and what Pyodide lacks, as they are installed here. Gives their paths."""
    ours = {
        path.relative_to(PACKAGE.parent).as_posix(): path
        for path in PACKAGE.rglob("*")
        if path.suffix != ".po" and not any(map(path.is_relative_to, NOT_FOR_LEARNERS))
    }
    wheels = [_write_wheel(site, "lessons-lib", ours)]
    for name in CARRIED:
        files = {
            file.as_posix(): Path(file.locate())
            for file in distribution(name).files or []
            if not {"..", "tests"} & {*file.parts}
        }
        wheels.append(_write_wheel(site, name, files))
    return wheels


def _write_wheel(site: Path, name: str, files: dict[str, Path]) -> str:
    installed = distribution(name)
    stem = f"{name.replace('-', '_')}-{installed.version}"
    contents = {f"{stem}.dist-info/METADATA": (installed.read_text("METADATA") or "").encode()}
    for inside, path in sorted(files.items()):
        if path.is_file() and path.suffix not in NOT_FOR_PYODIDE:
            contents[inside] = path.read_bytes()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for inside, content in contents.items():
            archive.writestr(zipfile.ZipInfo(inside), content, zipfile.ZIP_DEFLATED)
    # A new address for new content, or a browser would run the wheel that it has cached.
    digest = hashlib.sha256(packed.getvalue()).hexdigest()[:12]
    wheel = f"wheels/{digest}/{stem}-py3-none-any.whl"
    (site / wheel).parent.mkdir(parents=True)
    (site / wheel).write_bytes(packed.getvalue())
    return wheel
