"""Keeps text from being run as a spreadsheet formula, in a way that can be undone exactly."""

import re

ESCAPE = "'"

# Leading apostrophes are looked past, so that text which already looks escaped is escaped again.
_RISKY = re.compile(r"'*+(?:[\t\r]|\s*+[=+\-@＝＋－＠])")


def escape_cell(text: str) -> str:
    """The text, after an apostrophe if a spreadsheet might take it for a formula."""
    return ESCAPE + text if _RISKY.match(text) else text


def unescape_cell(text: str) -> str:
    """Undoes `escape_cell`. Other text, such as `'jade'`, is left alone."""
    return text[1:] if text.startswith(ESCAPE) and _RISKY.match(text) else text
