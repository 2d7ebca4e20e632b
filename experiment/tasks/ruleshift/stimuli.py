"""What can be worked out from a trial's items as they are shown, with no tags and no answer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

_TERM = re.compile(r"\w+(?:[-'’]\w+)*")


def terms(item: str) -> list[str]:
    """An item's words. A hyphen does not part them."""
    return _TERM.findall(item)


def commonest(values: Iterable[str]) -> list[str]:
    """The values that occur most often: one, or several in a tie."""
    counts = Counter(values)
    most = max(counts.values(), default=0)
    return [value for value, count in counts.items() if count == most]


def earliest(items: Sequence[str]) -> list[str]:
    """The distinct words whose first letter comes earliest."""
    letter = min(item[0].casefold() for item in items)
    return [item for item in dict.fromkeys(items) if item[0].casefold() == letter]


def columns(items: Sequence[str]) -> list[tuple[str, ...]]:
    """The items' last words, then their last but one, and so on while every item has one."""
    return list(zip(*(reversed(terms(item)) for item in items), strict=False))


def leaders(items: Sequence[str]) -> list[list[str]]:
    """What each rule that a player might hold points to. A rule with several has no answer."""
    places = columns(items)
    if len(places) > 1:
        return [commonest(column) for column in places]
    return [earliest(items), commonest(items)]


def most_repeated(items: Sequence[str]) -> list[str]:
    return commonest(term for item in items for term in terms(item))
