"""The sheets of an Excel workbook as rows of cells."""

import io
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any

from openpyxl import load_workbook
from openpyxl.utils.escape import unescape

from experiment.errors import Refusal
from experiment.files.archives import Archive
from experiment.files.grids import HEAD_ROWS, MAX_COLUMNS, Grid, Line
from experiment.files.text import MEGABYTE

MAX_UNPACKED = 200 * MEGABYTE

_EXCEL_ROWS = 1_048_576
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_ESCAPED_CONTROL = re.compile(r"_x00[01][0-9A-Fa-f]_")


def sheet_grids(data: bytes, path: Path) -> list[Grid]:
    """A grid for each sheet that is not hidden."""
    archive = Archive(data, path, MAX_UNPACKED)
    if "xl/workbook.xml" not in archive.names:
        raise Refusal(f"{path}: it is not an Excel workbook. Save the table as .xlsx or CSV.")
    parts = (archive.read(name) for name in archive.names if name.startswith("xl/worksheets/"))
    has_formulas = any(map(_FORMULA.search, parts))
    with _reading(path):
        values = _visible_sheets(data, computed=True)
        formulas = _visible_sheets(data, computed=False) if has_formulas else [None] * len(values)
    grids = []
    for sheet, as_typed in zip(values, formulas, strict=True):
        rows = partial(_rows, sheet, as_typed, path)
        grids.append(Grid(list(islice(rows([]), HEAD_ROWS)), rows, "row", sheet=sheet.title))
    return grids


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Of styles and extensions that openpyxl leaves out.
            yield
    except Exception as error:  # openpyxl lets through whatever a damaged part provokes.
        raise Refusal(f"{path}: the workbook is damaged ({error}). Save it again.") from error


def _visible_sheets(data: bytes, computed: bool) -> list[Any]:
    book = load_workbook(io.BytesIO(data), read_only=True, data_only=computed, keep_links=False)
    sheets: list[Any] = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    for sheet in sheets:
        sheet.reset_dimensions()  # Some programs state a size that would cut rows off.
    return sheets


def _rows(sheet: Any, as_typed: Any, path: Path, header: list[str]) -> Iterator[Line]:
    typed_rows = repeat(()) if as_typed is None else as_typed.iter_rows(values_only=True)
    rows = islice(enumerate(zip(sheet.iter_rows(), typed_rows, strict=False), 1), _EXCEL_ROWS)
    while True:
        # In batches, because the warning filter must not stay in force while this is suspended.
        with _reading(path):
            batch = [(n, _cells(*row, len(header))) for n, row in islice(rows, HEAD_ROWS)]
        if not batch:
            return
        yield from (line for line in batch if "".join(line[1]).strip())


def _cells(row: tuple[Any, ...], typed: tuple[Any, ...], width: int) -> list[str]:
    # Notes to the right of the header are no sign of shifted cells, as they would be in a CSV.
    cells = [_shown(cell) for cell in row[: width or MAX_COLUMNS]]
    for n, formula in enumerate(typed[: len(cells)]):
        # A formula that was never calculated has no value, and must not pass for an empty cell.
        if formula is not None and row[n].value is None and row[n].data_type == "n":
            cells[n] = formula if isinstance(formula, str) else "=?"
    return cells + [""] * (width - len(cells))


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda code: unescape(code[0]), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        # The format 000 is how a spreadsheet keeps an id such as 007.
        zeros = cell.number_format or ""
        return str(int(value)).zfill(0 if zeros.strip("0") else len(zeros))
    return str(value).removesuffix(" 00:00:00") if isinstance(value, datetime) else str(value)
