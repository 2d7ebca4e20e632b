"""What RuleShift adds to the common reader of replies: plurals, and echoes of the trial."""

import re
from collections.abc import Iterator, Sequence

from experiment.replies import final_text, read_choice, words

_IRREGULAR = (("y", "ies"), ("us", "i"), ("on", "a"), ("ix", "ices"), ("person", "people"))
_PREAMBLE = re.compile(r"^(?:(?:the|my) answer is|it is) ")


def read_value(
    reply: str, values: Sequence[str], items: Sequence[str], options: Sequence[str]
) -> str | None:
    """The one value of the trial that a reply names. It does not know which is right.

    A copy of the whole list of items or options says nothing, so it is passed over. Part of the
    list is not: "the crimson rhombus" names two values, and is unreadable.
    """
    said = f" {' '.join(words(final_text(reply)))} "
    for echo in (items, options):
        if len(echo) > 1:
            said = said.replace(f" {' '.join(words(' '.join(echo)))} ", " ")
    known = {word for value in values for word in words(value)}
    singular = {
        form: word for word in sorted(known) for form in _plurals(word) if form not in known
    }
    return read_choice(" ".join(singular.get(word, word) for word in said.split()), values)


def read_open(reply: str, answer: str) -> str | None:
    """The reply's one word, on a trial whose answer is not among the words shown.

    Rival answers are unknown here, so searching a sentence could pick the right one out of several.
    """
    said = _PREAMBLE.sub("", " ".join(words(final_text(reply))))
    expected = " ".join(words(answer))
    if said == expected or said in _plurals(expected):
        return answer
    return said if said and " " not in said else None


def _plurals(word: str) -> Iterator[str]:
    yield word + ("es" if word.endswith(("s", "x", "z", "ch", "sh")) else "s")
    if word.endswith("o"):
        yield word + "es"
    for ending, plural in _IRREGULAR:
        if word.endswith(ending):
            yield word.removesuffix(ending) + plural
