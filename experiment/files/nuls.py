"""Writes the NUL character, at which pandas and R cut a cell short, in a way that can be undone."""

SIGN = "\u2400"


def hide_nuls(text: str) -> str:
    """The text with `␀!` for each NUL, and `␀.` for the sign itself."""
    return text.replace(SIGN, f"{SIGN}.").replace("\0", f"{SIGN}!")


def restore_nuls(text: str) -> str:
    return text.replace(f"{SIGN}!", "\0").replace(f"{SIGN}.", SIGN)
