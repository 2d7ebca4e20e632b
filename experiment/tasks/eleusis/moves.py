"""Reads a reply as a move or a prediction. It never sees the rule, so it cannot favour it."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple, TypeVar

from experiment.replies import final_text, without_reasoning, words
from experiment.tasks.eleusis.deck import SMALL, Card
from experiment.tasks.eleusis.language import Rule, cached_rule
from experiment.tasks.eleusis.sandbox import MOST_CHARACTERS, RuleError

T = TypeVar("T")

_TAIL = 4000
"""Only this many characters at the end of an answer are searched."""
_MOST_STATEMENTS = 3
_COLOR = r"(?<![a-z0-9])(red|black|r|b)"
_NUMBER = r"(\d{1,2})(?![a-z0-9])"
_CARD = re.compile(rf"{_COLOR}[ -]?{_NUMBER}", re.IGNORECASE)
_PLAY = re.compile(
    rf"\bplay\b[\s:*_`\"'<(\[]{{1,8}}(?:(?:the|a|card) ){{0,2}}{_CARD.pattern}"
    r"(?P<more>(?:,|/| or| and| then){0,2} ?(?:red|black|r|b)[ -]?\d)?",
    re.IGNORECASE,
)
_STATEMENT = re.compile(
    r"(?:\b(?:rule|guess|statement)(?: is)?[*_ ]{0,3}:|^(?:rule|guess) )[*_]{0,2}\s{0,8}(.*)",
    re.IGNORECASE | re.MULTILINE,
)
_STOP = re.compile(r"(?:^|[.!] )[ *_`>#-]{0,8}(?:I )?stop[ *_`.!]{0,8}$", re.IGNORECASE | re.M)
_TYPESET = str.maketrans(
    {"“": '"', "”": '"', "‘": "'", "’": "'", "≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*"}
)


class Move(NamedTuple):
    kind: Literal["play", "statement", "stop", "unreadable"]
    card: Card | None = None
    rule: Rule | None = None
    """None for a statement outside the language. `fault` then says why."""
    fault: str = ""


UNREADABLE = Move("unreadable")


def _remembered(read: Callable[[str], T]) -> Callable[[str], T]:
    """Every step rereads the round's replies. Few long ones are kept, to bound the memory used."""
    short, long = lru_cache(maxsize=16384)(read), lru_cache(maxsize=256)(read)
    return lambda reply: short(reply) if len(reply) < 500 else long(reply)


def _card(color: str, number: str | int) -> Card | None:
    card = Card(color[0].upper(), int(number))
    return card if card in SMALL.bits else None


def _play(found: re.Match[str]) -> Move:
    card = _card(found[1], found[2])
    return Move("play", card) if card and not found.groupdict().get("more") else UNREADABLE


def _statement(text: str) -> Move:
    """An expression may be wrapped in Markdown or quotes, but may also begin and end with one."""
    fault, text = "", text.translate(_TYPESET)
    for expression in dict.fromkeys([text.strip(), final_text(text), text.strip(" \t\r`*.")]):
        try:
            rule = cached_rule(expression[: MOST_CHARACTERS + 1])
        except RuleError as error:
            fault = str(error)
        else:
            return Move("statement", rule=rule)
    return Move("statement", fault=fault)


def _bare_expression(*texts: str) -> Move | None:
    """With no label, only an expression about the card played is taken for a statement."""
    for text in texts:
        if ("value" in text or "color" in text) and (move := _statement(text)).rule:
            return move
    return None


@_remembered
def read_move(reply: str) -> Move:
    """The one move that a reply makes. One that makes several different moves is unreadable."""
    text = final_text(reply)[-_TAIL:].replace("\r", "")
    stated = list(dict.fromkeys(_STATEMENT.findall(text)))
    if len(stated) > _MOST_STATEMENTS:
        return UNREADABLE
    statements = [_statement(each) for each in stated]
    moves = {move for move in statements if move.rule} | set(map(_play, _PLAY.finditer(text)))
    if _STOP.search(text):
        moves.add(Move("stop"))
    if not moves and statements:
        return statements[-1]
    if not moves and (bare := _bare_expression(text, without_reasoning(reply).strip())):
        return bare
    moves = moves or set(map(_play, _CARD.finditer(text)))
    return moves.pop() if len(moves) == 1 else UNREADABLE


_LIST_MARK = re.compile(r"^ {0,8}(?:\d{1,2}[.)]|[-*•]) ", re.MULTILINE)
_SPAN = re.compile(
    rf"(?:{_COLOR}[ :]{{0,2}}|(?<![a-z0-9])){_NUMBER}"
    rf"(?: ?(?:-|–|\.\.|to|through) ?(?:{_COLOR} ?)?{_NUMBER})?",
    re.IGNORECASE,
)
_COUNT = re.compile(
    r"[.;(\n] ?\d{1,2} cards?\b|[,.;(\n] ?\d{1,2} (?:cards )?(?:in total|in all|total)\b|\(\d+\)",
    re.IGNORECASE,
)
_FILLER = {"and", "or", "red", "black", "cards"}
_NEGATIONS = {"not", "no", "except", "but", "cannot", "never", "refused", "excluding", "other", "t"}
_WHOLE_SETS = {
    "none": (),
    "no": (),
    "nothing": (),
    "all": SMALL.colors,
    "any": SMALL.colors,
    "all red": ("R",),
    "all black": ("B",),
}


@_remembered
def read_marks(reply: str) -> int | None:
    """The mask of the cards that a reply lists; None unless it holds exactly one list."""
    text = _LIST_MARK.sub("", final_text(reply)[-_TAIL:])
    said = words(text)
    gist = " ".join(word for word in said if word not in ("the", "of", "them", "card", "cards"))
    if gist in _WHOLE_SETS:
        return SMALL.mask(card for card in SMALL.cards if card.color in _WHOLE_SETS[gist])
    if text == "[]":
        return 0
    marks = None if _NEGATIONS.intersection(said) else _listed(_COUNT.sub(" ", text))
    # "All red and B3" means more than the one card that it lists.
    described = {color[0].upper() for color in re.findall(r"\ball (red|black)\b", gist)}
    return marks if marks and described <= {card.color for card in SMALL.among(marks)} else None


def _listed(text: str) -> int | None:
    """A bare number takes the colour before it, as in "red 1, 2 and 5-8"."""
    marked: list[Card] = []
    color, end, closed = "", 0, False
    for span in _SPAN.finditer(text):
        if color and not _FILLER.issuperset(words(text[end : span.start()])):
            closed = True
        if not span[1] and (closed or not color):
            continue
        color, end = span[1] or color, span.end()
        first, last = _card(color, span[2]), _card(span[3] or color, span[4] or span[2])
        if closed or not first or not last or first.color != last.color or first > last:
            return None
        marked += [card for card in SMALL.cards if first <= card <= last]
    return SMALL.mask(marked) if marked else None
