"""The first release's names, on top of today's code. Nothing else in Yoked uses them."""

from typing import Any, NamedTuple

from experiment.tasks.eleusis import phrases


class Phrase(NamedTuple):
    expression: str
    load: int
    words: str
    numbers: tuple[int, ...] = ()


def _phrase(now: phrases.Phrase) -> Any:
    return Phrase(now.expression, now.load, now.words.replace("{k}", "K"), now.numbers)


TOPICS = tuple(each._replace(phrases=tuple(map(_phrase, each.phrases))) for each in phrases.TOPICS)
