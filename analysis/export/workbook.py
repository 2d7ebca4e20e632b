"""The tables as one Excel workbook, in which text is stored as text and numbers as numbers."""

import re
import shutil
from collections.abc import Iterable, Mapping
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import pandas as pd
from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from analysis.export.cells import Cell, rows
from experiment.files.cells import escape_cell

MAX_ROWS = 1_048_576
MAX_CHARACTERS = 32_767
LONG_TEXT = "long_text"

_CUT = f" [cut short: the sheet {LONG_TEXT} has all of it]"
_PART = MAX_CHARACTERS // 8  # One character may take seven to write.
# XML cannot hold these, and turns CR into LF. Excel reads `_x000D_` as that character, so the
# underscore of text that looks like such a code is written as one too.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ABOUT = (
    "Text that could be taken for a formula has an apostrophe added before it. The pack's "
    "codebook.md says how to remove it."
)


def write_sheets(path: Path, frames: Mapping[str, pd.DataFrame], notes: Iterable[str]) -> list[str]:
    """Returns a warning for whatever Excel's limits kept out of its place."""
    book = Workbook(write_only=True)
    about = _sheet(book, "about", ["about"])
    long_texts: list[list[Cell]] = []
    warnings = []
    for title, frame in frames.items():
        if len(frame) >= MAX_ROWS:
            warnings.append(
                f"The workbook has no sheet {title}: Excel cannot hold its {len(frame):,} rows. "
                "Its CSV file has them all."
            )
            continue
        sheet, names = _sheet(book, title, frame.columns), list(frame.columns)
        for number, row in enumerate(rows(frame), 2):
            for place, value in enumerate(row):
                if isinstance(value, str) and _too_long(value):
                    long_texts += _parts(value, title, number, names[place])
                    row[place] = value[:_PART] + _CUT
            _append(sheet, row)
    if long_texts:
        warnings.append(
            "Some text is too long for a cell of the workbook. It is cut short there, and given in "
            f"full, in parts, on the sheet {LONG_TEXT}. Analyse and import the CSV files."
        )
        sheet = _sheet(book, LONG_TEXT, ["sheet", "row", "column", "part", "text"])
        for row in long_texts:
            _append(sheet, row)
    for note in (*notes, *warnings, _ABOUT):
        _append(about, [escape_cell(note)])
    _save(book, path)
    return warnings


def _sheet(book: Workbook, title: str, header: Iterable[str]) -> Any:
    sheet, names = book.create_sheet(title), list(header)
    sheet.freeze_panes = "A2"
    for place, name in enumerate(names, 1):
        sheet.column_dimensions[get_column_letter(place)].width = max(12, len(name) + 2)
    sheet.append(names)
    return sheet


def _written(text: str) -> str:
    return _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text)


def _too_long(text: str) -> bool:
    """Excel counts an emoji as two characters, and openpyxl cuts the written form unasked."""
    return len(text) > _PART and len(_written(text).encode("utf-16-le")) > 2 * MAX_CHARACTERS


def _parts(text: str, *place: Cell) -> list[list[Cell]]:
    """Each part is escaped as a cell of its own."""
    starts = enumerate(range(0, len(text), _PART), 1)
    return [[*place, part, escape_cell(text[start : start + _PART])] for part, start in starts]


def _append(sheet: Any, row: Iterable[Cell]) -> None:
    sheet.append([_text(sheet, value) if isinstance(value, str) else value for value in row])


def _text(sheet: Any, text: str) -> Any:
    written = _written(text)
    if not written.startswith("#"):
        return written
    stored = WriteOnlyCell(sheet, written)
    stored.data_type = "s"  # `#N/A` would be stored as an error.
    return stored


def _save(book: Workbook, path: Path) -> None:
    """With no time of writing anywhere, so that the same data give the same bytes."""
    book.properties.created = book.properties.modified = datetime(2000, 1, 1)
    with TemporaryFile() as scratch:
        ExcelWriter(book, ZipFile(scratch, "w")).save()
        with ZipFile(scratch) as dated, ZipFile(path, "w") as plain:
            for member in dated.infolist():
                info = ZipInfo(member.filename)
                info.compress_type, info.file_size = ZIP_DEFLATED, member.file_size
                with dated.open(member) as source, plain.open(info, "w") as target:
                    shutil.copyfileobj(source, target)
