"""Plain text in sections, which can be pasted into any editor as it is."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from analysis.export.markup import one_line


class Section(NamedTuple):
    title: str
    paragraphs: Sequence[str]


def as_text(sections: Iterable[Section]) -> str:
    parts = []
    for title, paragraphs in sections:
        if any(paragraphs):
            parts += [
                f"{one_line(title)}\n{'-' * len(title)}",
                *map(one_line, filter(None, paragraphs)),
            ]
    return "\n\n".join(parts) + "\n"


def joined(*sentences: str | None) -> str:
    return " ".join(filter(None, sentences))


def listed(things: Iterable[str]) -> str:
    """As in `a, b and c`."""
    names = list(things)
    return f"{', '.join(names[:-1])} and {names[-1]}" if names[1:] else "".join(names)


def span(values: Iterable[Any]) -> str:
    """As in `2 to 3`, or `2` if they are all alike."""
    ordered = sorted(set(values))
    return f"{ordered[0]} to {ordered[-1]}" if ordered[1:] else str(ordered[0])
