"""Imports of files that came through a browser, and so have names and bytes but no paths."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory

from experiment.errors import Refusal
from experiment.files.tables import read_table
from experiment.importers.batch import Options
from experiment.importers.importing import import_files
from experiment.importers.sources import recognise
from experiment.importers.summary import Summary
from experiment.importers.tables import REQUIRED, TABLE

Upload = tuple[str, bytes]

_NOT_IN_A_NAME = re.compile(r'[<>:"|?*\x00-\x1f]')


def import_uploads(
    database: Path, choice: str | None, uploads: Sequence[Upload], options: Options, dry_run: bool
) -> Summary:
    with _saved(uploads) as paths:
        shown = {path: Path(path.name) for path in paths}
        return import_files(database, choice, paths, options, dry_run, shown)


def survey(uploads: Sequence[Upload]) -> tuple[tuple[str, ...], bool]:
    """The columns of the first response table, and whether there is a log among the files."""
    columns: tuple[str, ...] = ()
    has_log = False
    with _saved(uploads) as paths:
        for path in paths:
            with suppress(Refusal):  # The import itself will say what is wrong.
                found = recognise(path)
                has_log |= not isinstance(found, str)
                columns = columns or (_columns(path) if found == TABLE else ())
    return columns, has_log


def _columns(path: Path) -> tuple[str, ...]:
    """A title may stand above the header, which is known by any one name of ours."""
    for needed in (*([name] for name in REQUIRED), []):
        with suppress(Refusal):
            return tuple(filter(None, dict.fromkeys(read_table(path, needed).headers)))
    return ()


@contextmanager
def _saved(uploads: Sequence[Upload]) -> Iterator[list[Path]]:
    """In one folder and under their own names, by which a log finds the file of its settings."""
    with TemporaryDirectory(prefix="yoked-") as folder:
        paths = []
        for name, data in uploads:
            plain = _NOT_IN_A_NAME.sub("_", PureWindowsPath(name).name).strip(". ")
            path = Path(folder, plain.encode()[-200:].decode(errors="ignore") or "upload")
            if path.exists():
                raise Refusal(f"Two files are called {path.name}. Import them one after the other.")
            path.write_bytes(data)
            paths.append(path)
        yield paths
