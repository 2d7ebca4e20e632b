"""The one kind of error that is shown to a user as it stands."""

from collections.abc import Iterable
from difflib import get_close_matches


class Refusal(Exception):
    """Something cannot be done. The message names the cause and, where it can, the cure."""


def suggest(wrong: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or lists them when none is near."""
    names = list(known)
    if near := get_close_matches(wrong, names, n=1):
        return f"Did you mean {near[0]!r}?"
    return f"Choose from: {', '.join(names[:20])}{', ...' if len(names) > 20 else ''}."
