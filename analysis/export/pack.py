"""Writes a whole pack."""

from pathlib import Path

from analysis.export.cells import write_csv
from analysis.export.contents import Contents
from analysis.export.tables import all_tables


def fill(folder: Path, contents: Contents, *, stills: bool) -> list[str]:
    """Writes the pack into an empty folder, and returns what its author should be warned of."""
    for table in all_tables(contents):
        write_csv(table.frame, folder / table.path)
    return list(contents.report.notes)
