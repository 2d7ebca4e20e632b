"""Reads a reply as a move. It never sees the rule, so it cannot favour it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeVar

from experiment.language import Words, current_words, language, ptr
from experiment.replies import Grammar, Named, Typed, read
from experiment.replies.english import DENIES, QUALIFIES
from experiment.replies.markup import keyboard, plain, unwrap
from experiment.tasks.eleusis.deck import SMALL, Card, Deck
from experiment.tasks.eleusis.german import GLOSSARY, glossed, in_move, may_qualify
from experiment.tasks.eleusis.language import Rule, cached_rule
from experiment.tasks.eleusis.sandbox import MOST_CHARACTERS, RuleError

T = TypeVar("T")

COLOR = r"(?<![a-z0-9])(red|black|r|b)"
NUMBER = r"(\d{1,2})(?![a-z0-9]|\.\d)"

_MOST_STATEMENTS = 20
"""A reply with more is a model stuck in a loop."""
_MOVE = re.compile(
    r"(?P<play>\bplay(?:ing)?\b[ :<(\[']{0,4}(?:(?:the|a|card):? ){0,2})?"
    rf"{COLOR}[ _-]?{NUMBER}[>)\]']?"
    r"|\b(?P<stop>stop)\b(?: (?:playing|here|now))?|\ue001(?P<statement>\d+)\ue001",
    re.IGNORECASE,
)
_LABEL = r"\b(?:rule|guess|statement)(?: is)?[*_ ]{0,3}:|^[*`]{0,2}(?:rule|guess) (?!is\b)=?"
GOES_ON = (
    r"(?:(?<=[(,\\])|(?<= and)|(?<= or)|(?<= else)"
    r"|(?=\n[ \t]{0,12}(?:(?-i:and|or|if|else|und|oder|wenn|falls|sonst)\b|\))))"
)
_STATEMENT = re.compile(
    rf"(?:{_LABEL})[*_]{{0,2}}\s{{0,8}}(?:(?:\$\$)\s{{0,8}})?(?P<said>.*(?:{GOES_ON}\n.*){{0,12}})"
    r"|(?:^|(?<=\brule is ))(?P<bare>[`*$( ]{0,4}(?:not |abs\(|(?:'[RB]'|\d+) \S{1,2} |\(){0,2}"
    r"(?:prev_)?(?:value|color)s?\b.*)",
    re.IGNORECASE | re.MULTILINE,
)
_EXPRESSION_ENDS = re.compile(
    r"`|\*\*(?! ?[\w(])|\. |,? (?=because|since|which|weil |denn )| \(| ?[—–]| - (?=[A-Z])"
)
_PLAY_LINE = re.compile(r"\nPLAY [RB]\d\W?\Z")
_CARD_LINE = re.compile(r"^[RB]\d\n", re.MULTILINE)
"""Above a closing play, a card on a line of its own is one of the cards so far."""
_BEFORE_PLAY = re.compile(r"(?:(?<=:)|(?<=\w)(?<!NOT)(?<!not) [-—–]) (?=PLAY\b)")
_DISOWNED = re.compile(r"\b(?:is|was) (?:wrong|incorrect|not (?:right|correct|it))\b")
_CAPITALS = re.compile(r"\b(?:AND|OR|NOT)\b")


@dataclass(frozen=True)
class Move:
    kind: Literal["play", "statement", "stop", "unreadable"]
    card: Card | None = None
    rule: Rule | None = None
    """None for a statement outside the language. `fault` then says why."""
    fault: str = ""
    logged: tuple[str, bool] | None = None
    """In place of `rule`, a statement in English and the verdict that it got elsewhere."""


UNREADABLE = Move("unreadable")


def remembered(read: Callable[[str], T]) -> Callable[[str], T]:
    """Every step rereads the round's replies. Few long ones are kept, to bound the memory used."""

    def in_words(_: Words, reply: str) -> T:
        return read(reply)

    short = lru_cache(maxsize=16384, typed=True)(in_words)
    long = lru_cache(maxsize=256, typed=True)(in_words)
    return lambda reply: (short if len(reply) < 500 else long)(current_words(), reply)


def card_of(color: str, number: str | int) -> Card | None:
    card = Card(color[0].upper(), int(number))
    return card if card in SMALL.bits else None


@remembered
def read_move(reply: str) -> Move:
    """The one move that a reply makes. One that makes several different moves is unreadable."""
    grammar = _Moves()
    move = read(reply, grammar)
    if move is None and not isinstance(reply, Typed) and grammar.plays:
        return UNREADABLE
    return move or grammar.faulty or UNREADABLE


class _Moves(Grammar[Move]):
    """For one reply. Its expressions are taken out first, since they are not English."""

    strict = True
    glossary = GLOSSARY
    vocabulary = frozenset(
        """action another can card first for like move playing play rule start state test testing
        try trying turn want""".split()  # noqa: SIM905
    )
    next_prompt = re.compile(
        r"(?:\w{2} was (?:accepted|refused)\. "
        r"|That is not the rule\. )?Last card: \w{2}\. Turns left"
        r"|\n(?:\w{2} was (?:accepted|refused)\.\n|Turns left: \d+\. Your move)"
        r"|(?:\w{2} wurde (?:angenommen|abgelehnt)\. |Das ist nicht die Regel\. )?"
        r"Letzte Karte: \w{2}\. Verbleibende Züge"
        r"|\n(?:\w{2} wurde (?:angenommen|abgelehnt)\.\n|Verbleibende Züge: \d+\. Ihr Zug)"
    )

    def __init__(self) -> None:
        self._statements: list[Move] = []
        self.faulty: Move | None = None
        """The last statement that is outside the language, if none is within it."""
        self.plays = False
        """Whether the reply speaks of playing a card or stopping."""

    def prepare(self, text: str) -> str:
        self._statements, self.faulty = [], None
        text = plain(_STATEMENT.sub(self._take_out, in_move(text)))
        if self._statements:
            self.faulty = None
        self.plays = any(move["stop"] or move["play"] for move in _MOVE.finditer(text))
        if _PLAY_LINE.search(text):
            text = _CARD_LINE.sub("", text)
        return _BEFORE_PLAY.sub("\n", text)

    def named(self, line: str) -> Iterator[Named[Move]]:
        moves = list(_MOVE.finditer(line))
        for found, following in zip(moves, [*moves[1:], None], strict=False):
            if following and following["play"] and _is_context(found, following):
                continue
            move: Move | None
            if found["stop"]:
                move = Move("stop")
            elif number := found["statement"]:
                move = next(iter(self._statements[int(number[:3]) :]), None)
            else:
                card = card_of(found[2], found[3])
                move = Move("play", card) if card else None
            yield Named(found.start(), found.end(), move, bool(found["play"] or found["statement"]))

    def _take_out(self, found: re.Match[str]) -> str:
        if len(self._statements) > _MOST_STATEMENTS:
            return "\ue001999\ue001"
        move, rest = read_statement(found["said"] or found["bare"] or "")
        if move.rule and (found["said"] or not move.rule.source.isidentifier()):
            self._statements.append(move)
            return f"\ue001{len(self._statements) - 1}\ue001{rest}"
        if self._statements and found["said"] and _DISOWNED.search(glossed(found["said"])):
            return "Scratch that."
        lead = found.string[max(0, found.start() - 30) : found.start()].rpartition("\n")[2]
        if found["bare"] is None and not DENIES.search(glossed(lead)):
            self.faulty = move
        return found[0]


def _is_context(card: re.Match[str], play: re.Match[str]) -> bool:
    """Whether a card is only spoken of on the way to a play: "B2 was refused, I play R3"."""
    between = card.string[card.end() : play.start()]
    return bool(
        card[2] and not card["play"] and re.match(r" (?:was|is|wurde|ist)\b[^.]*$", between)
    )


def read_statement(text: str, deck: Deck = SMALL) -> tuple[Move, str]:
    """The statement that a text begins with, and the remark that follows it."""
    whole = _expression(text, deck)
    if whole.rule or len(text) > 2 * MOST_CHARACTERS:
        return whole, ""
    for end in reversed(list(_EXPRESSION_ENDS.finditer(text, 1))[:8]):
        said, rest = text[: end.start()], text[end.start() :]
        remark = rest.lstrip("`* ")
        qualifies = remark[:1] != "." and (QUALIFIES.match(glossed(remark)) or may_qualify(remark))
        is_code = re.search(r"[=<>]", remark) or qualifies
        move = _expression(said.lstrip("`* "), deck)
        if move.rule and not is_code and not move.rule.source.isidentifier():
            return move, rest
    return whole, ""


def _expression(text: str, deck: Deck) -> Move:
    """An expression may be wrapped in Markdown or quotes, but may also begin and end with one."""
    text = keyboard(text[: 4 * MOST_CHARACTERS]).replace("\\\n", " ").replace("\n", " ")
    text = _CAPITALS.sub(lambda word: word[0].lower(), text)
    fault = ""
    for expression in dict.fromkeys([unwrap(text), text.strip(), text.strip(" \t`*.$;")]):
        try:
            rule = cached_rule(expression[: MOST_CHARACTERS + 1], deck)
        except RuleError as error:
            fault = str(error)
        else:
            if _translates_colors(rule):
                return Move("statement", fault=ptr("fault", "must give colors as 'R' or 'B'"))
            return Move("statement", rule=rule)
    return Move("statement", fault=fault)


def _translates_colors(rule: Rule) -> bool:
    """As with 'S' for schwarz. That equals no colour, so to judge it would be to misread it."""
    letters = set("".join(re.findall(r"'(\w+)'", rule.source)))
    return language() != "en" and not rule.deck.suited and not letters <= set(rule.deck.colors)
