"""Turns a file into text."""

from pathlib import Path

from experiment.errors import Refusal


def read_text(path: Path) -> str:
    """A file's text, with its line endings as they are."""
    try:
        return path.read_bytes().decode("utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise Refusal(f"{path}: {error}") from error
