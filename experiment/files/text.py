"""Turns a file into text, however it was saved."""

import codecs
import re
from pathlib import Path

from experiment.errors import Refusal

MEGABYTE = 1_000_000
MAX_BYTES = 256 * MEGABYTE

# UTF-32's little-endian mark begins with UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32"),
    (codecs.BOM_UTF32_BE, "UTF-32"),
    (codecs.BOM_UTF16_LE, "UTF-16"),
    (codecs.BOM_UTF16_BE, "UTF-16"),
    (codecs.BOM_UTF8, "UTF-8"),
)
_SIGNATURES = {
    b"PK\x03\x04": "a zip archive or an Office file",
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file",
    b"\x1f\x8b": "a gzip archive",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"SQLite format 3\0": "a database",
    b"PAR1\x15": "a Parquet file",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19]")
# Western European words have an accented letter here and there, never a long run of them.
_OTHER_SCRIPT = re.compile(rb"[\xc0-\xff]{5}")


def read_text(path: Path, limit: int = MAX_BYTES) -> str:
    """A file's text, with every line ending as `\\n`."""
    return plain_newlines(decode(read_bytes(path, limit), path))


def plain_newlines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        if path.is_dir():
            raise Refusal(f"{path}: this is a folder. Name a file in it.")
        with path.open("rb") as file:
            # A pipe has no size, so it is measured by reading.
            data = b"" if (size := path.stat().st_size) > limit else file.read(limit + 1)
    except FileNotFoundError:
        raise Refusal(f"{path}: there is no such file.") from None
    except OSError as error:
        raise Refusal(f"{path}: it cannot be read ({error.strerror}).") from error
    if max(size, len(data)) > limit:
        raise Refusal(f"{path}: it is larger than the limit of {limit / MEGABYTE:g} MB.")
    return data


def decode(data: bytes, where: Path | str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with its line endings as they are."""
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise Refusal(f"{where}: this is {kind}, not plain text. Save it as UTF-8 text.")
    encoding = _evident_encoding(data)
    try:
        text = data.decode(encoding or "UTF-8")
    except UnicodeDecodeError as error:
        _require_text(data[:4096].decode(encoding or "latin-1", "replace"), where)
        if encoding or (legacy := _as_windows_1252(data)) is None:
            before = data[: error.start].decode(encoding or "UTF-8", "replace")
            line = plain_newlines(before).count("\n") + 1
            raise Refusal(
                f"{where}, line {line}: this is not valid {encoding or 'UTF-8'}. The file is "
                "damaged, mixes encodings or has another one. Save it as UTF-8."
            ) from None
        text = legacy
    _require_text(text[:4096], where)
    return text.lstrip("\ufeff").removesuffix("\x1a")  # DOS tools end a file with Ctrl-Z.


def _evident_encoding(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    # Unmarked UTF-16 shows in the zero bytes beside its ASCII characters, all on one side.
    even, odd = data[0:4096:2].count(0), data[1:4096:2].count(0)
    if max(even, odd) > max(len(data[:4096]) / 16, 4 * min(even, odd)):
        return "UTF-16-LE" if odd > even else "UTF-16-BE"
    return None


def _as_windows_1252(data: bytes) -> str | None:
    """Nearly any bytes decode this way, so those that look like something else are turned down."""
    as_utf8 = data.decode("utf-8", "ignore")
    valid = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
    invalid = len(data) - len(as_utf8.encode())
    if 10 * valid >= invalid or _OTHER_SCRIPT.search(data):
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None


def _require_text(sample: str, where: Path | str) -> None:
    if len(_CONTROL.findall(sample)) > max(2, len(sample) / 25):
        raise Refusal(f"{where}: this is a binary file, not text.")
