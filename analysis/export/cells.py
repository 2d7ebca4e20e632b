"""Tables as cells that are safe to open, and as CSV that is the same on every machine."""

import math
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import pandas as pd

from experiment.files.cells import escape_cell
from experiment.files.nuls import hide_nuls

Cell = str | int | float | None

_EXACT = 2**53


def cell(value: object) -> Cell:
    """Text escaped, whole numbers whole, yes and no as 1 and 0, and None for what is missing."""
    if isinstance(value, str):
        return _escaped(value)
    if isinstance(value, float):
        if not math.isfinite(value):
            return None
        return int(value) if value.is_integer() and abs(value) < _EXACT else float(value)
    return int(value) if isinstance(value, int) else None


def rows(frame: pd.DataFrame) -> Iterator[list[Cell]]:
    for row in zip(*(frame[name].tolist() for name in frame.columns), strict=True):
        yield [cell(value) for value in row]


def write_csv(frame: pd.DataFrame, path: Path) -> None:
    """All text is quoted, so an empty text, `""`, differs from a missing value in the file."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.write(",".join(frame.columns) + "\n")
        file.writelines(",".join(map(_field, row)) + "\n" for row in rows(frame))


@lru_cache(maxsize=4096)
def _escaped(text: str) -> str:
    return escape_cell(hide_nuls(text))


def _field(value: Cell) -> str:
    if isinstance(value, str):
        return '"' + value.replace('"', '""') + '"'
    return "" if value is None else repr(value)
