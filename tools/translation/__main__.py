"""Keeps the Korean edition up to date. See docs/adding-a-lesson.md."""

from pathlib import Path
from typing import Annotated

import typer

from tools.notebooks import read
from tools.translation import catalogues, cells

app = typer.Typer(help=__doc__, add_completion=False, no_args_is_help=True)


@app.command()
def messages() -> None:
    """Bring the .po files up to date with the code, and compile them."""
    translations = catalogues.read_all()
    for name in sorted({*catalogues.extracted(), *catalogues.files()}):
        catalogues.write(name, translations)
        for fault in catalogues.faults(name):
            print(fault)
    catalogues.compile_all()


@app.command()
def translated(
    notebook: Path,
    cell_ids: Annotated[list[str] | None, typer.Argument(help="By default, every cell.")] = None,
) -> None:
    """Record that cells of a Korean lesson or solution say what the English ones now do."""
    path = next((each for each in cells.ORIGINALS if each.name == notebook.name), None)
    if path is None:
        raise typer.BadParameter(f"{notebook.name} is not a lesson or a solution")
    cells.record(path, cell_ids or [cell.id for cell in read(path).cells], read)
    for fault in cells.faults(path, read):
        print(fault)


if __name__ == "__main__":
    app()
