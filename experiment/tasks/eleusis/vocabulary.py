"""The parts that rules are made of, for the generator, the builder and the models' instructions.

Every part is one comparison, so parts join into a statement without brackets. A statement's
`sentence` is stored and shown to researchers, so it is English in every study. Players get `said`.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

from experiment.language import ENGLISH, NP_, cached_by_words, ptr, speaking
from experiment.tasks.eleusis import phrases


def one_of(options: Sequence[str]) -> str:
    """As in `1, 2 or 3`. The builder's script lists them alike."""
    *others, last = options
    if not others:
        return last
    joined = reduce(lambda a, b: ptr("list", "{others}, {next}", others=a, next=b), others)
    return ptr("list", "{others} or {last}", others=joined, last=last)


def option_said(words: str) -> str:
    """What fills a phrase's blank: a number, a rank, some words, or a cycle of suits."""
    names = [ptr("option", each) for each in words.split(" → ")]
    # No browser turns an arrow round, so between Hebrew or Arabic names it would point backwards.
    backwards = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in names[0])
    return (" ← " if backwards else " → ").join(names)


@dataclass(frozen=True)
class Part:
    expression: str
    template: str
    """Its phrase's clause, with the blank unfilled."""
    load: int
    reads_card: bool
    """Whether it is about the card played, and not the mainline alone."""
    chosen: tuple[str, ...] = ("",)
    """The options that fill the blank."""

    @property
    def clause(self) -> str:
        with speaking(ENGLISH):
            return self.said

    @property
    def said(self) -> str:
        return ptr("clause", self.template, k=one_of(list(map(option_said, self.chosen))))


def _part(phrase: phrases.Phrase, number: str) -> Part:
    reads_card = bool(re.search(r"\b(value|color)\b", phrase.expression))
    expression = phrase.expression.replace("K", number)
    return Part(expression, phrase.clause, phrase.load, reads_card, (number,))


PARTS = {
    part.expression: part
    for topic in phrases.TOPICS
    for phrase in topic.phrases
    for part in [_part(phrase, str(number)) for number in phrase.numbers or (0,)]
}


class Form(NamedTuple):
    """A way to join parts. They are {0}, {1} and {2} in the expression, and A, B and C in words."""

    label: str
    expression: str
    sentence: str


SINGLE = Form(
    NP_("form", "One thing"),
    "{0}",
    # Translators: Any message of the context "clause" may stand for {A}, {B} or {C} in any of the
    # four sentences of this context. Word them so that one form of the clause fits them all.
    NP_("sentence", "A card is accepted when {A}."),
)
BOTH = Form(
    NP_("form", "Both … and"),
    "{0} and {1}",
    NP_("sentence", "A card is accepted when both {A} and {B}."),
)
EITHER = Form(
    # Translators: This "or" includes the case that both are true.
    NP_("form", "Either … or"),
    "{0} or {1}",
    NP_("sentence", "A card is accepted when {A}, or {B}, or both."),
)
CONDITIONAL = Form(
    NP_("form", "If … otherwise"),
    "{1} if {0} else {2}",
    NP_("sentence", "If {A}, a card is accepted when {B}; otherwise, when {C}."),
)
FORMS = (SINGLE, BOTH, EITHER, CONDITIONAL)
_PATTERNS = {
    form: re.compile(form.expression.format("(?P<a>.+?)", "(?P<b>.+?)", "(?P<c>.+?)"))
    for form in FORMS
}


@dataclass(frozen=True, slots=True)
class Statement:
    """What the builder can make."""

    form: Form
    parts: tuple[Part, ...]

    @property
    def expression(self) -> str:
        return self.form.expression.format(*(part.expression for part in self.parts))

    @property
    def sentence(self) -> str:
        with speaking(ENGLISH):
            return self.said

    @property
    def said(self) -> str:
        clauses = dict(zip("ABC", (part.said for part in self.parts), strict=False))
        return ptr("sentence", self.form.sentence, **clauses)


PartOf = Callable[[str], Part | None]
"""A vocabulary: the part that an expression is, if it is one."""


def statement_of(source: str, part_of: PartOf = PARTS.get) -> Statement | None:
    """The statement that a rule's `source` spells out, if it keeps to the vocabulary."""
    for form, pattern in _PATTERNS.items():
        if found := pattern.fullmatch(source):
            pieces = [piece for _, piece in sorted(found.groupdict().items())]
            parts = tuple(filter(None, map(part_of, pieces)))
            if len(parts) == len(pieces):
                return Statement(form, parts)
    return None


def sentence_of(source: str, part_of: PartOf = PARTS.get) -> str | None:
    statement = statement_of(source, part_of)
    return statement.sentence if statement else None


@cached_by_words(4096)
def said(source: str, part_of: PartOf = PARTS.get) -> str | None:
    statement = statement_of(source, part_of)
    return statement.said if statement else None


def for_builder(topics: Sequence[Any], blank_of: Callable[[Any], list[Any]]) -> dict[str, Any]:
    """Either game's vocabulary, in the study's words. `blank_of` says how to fill a phrase's K.

    A tab may have been open since before an upgrade. Its script reads a sentence with numbered
    blanks, and a phrase's first three entries, so those keep their form.
    """
    return {
        "forms": [
            {
                "label": ptr("form", form.label),
                "expression": form.expression,
                "sentence": ptr("sentence", form.sentence, A="{0}", B="{1}", C="{2}"),
            }
            for form in FORMS
        ],
        "topics": [
            {
                "name": ptr("topic", topic.name),
                "heading": ptr("heading", topic.heading),
                "phrases": [
                    [
                        each.expression,
                        each.words.replace("{k}", "K"),
                        *blank_of(each),
                        ptr(topic.heading, each.words),
                        ptr("clause", each.clause),
                    ]
                    for each in topic.phrases
                ],
            }
            for topic in topics
        ],
    }
