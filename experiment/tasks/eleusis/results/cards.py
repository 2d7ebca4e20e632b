"""A round of Eleusis as HTML: the table, the statements and the prediction test."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

from analysis.documents.blocks import Html
from experiment.tasks.eleusis.deck import FULL, PIPS, RANKS, SMALL
from experiment.tasks.eleusis.recap import Predicted, Recap, Stated

_SUITS = {"R": ("♦", "red"), "B": ("♣", "black")}
"""The shapes that participants see."""
_CSS = Path(__file__).with_name("cards.css").read_text(encoding="utf-8")


def round_block(player: str, recap: Recap) -> Html:
    return Html(round_html(player, recap), f"{player}: {' '.join(recap.mainline)}", _CSS)


class Cards(Html):
    """The first release's form of `round_block`."""

    player: str
    recap: Recap

    def __init__(self, player: str, recap: Recap) -> None:
        vars(self).update(vars(round_block(player, recap)), player=player, recap=recap)


def sign(right: bool | None) -> str:
    if right is None:
        return ""
    name, shape = ("right", "✓") if right else ("wrong", "✗")
    return f'<span class="sign {name}" role="img" aria-label="{name}">{shape}</span>'


def round_html(player: str, recap: Recap) -> str:
    return f'<div class="round"><h3>{escape(player)}</h3>{"".join(_parts(recap))}</div>'


def _parts(recap: Recap) -> Iterator[str]:
    piles = (
        _card(card) + "".join(_card(other, "small", "refused") for other in refused)
        for card, refused in zip(recap.mainline, recap.sidelines, strict=True)
    )
    yield "<h4>The mainline, with refused cards below</h4>"
    yield _row(f'<div class="pile">{pile}</div>' for pile in piles)
    if recap.statements:
        yield "<h4>Statements of the rule</h4>"
        yield from map(_statement, recap.statements)
    if recap.ending:
        yield f'<p class="quiet">Play ended: {escape(recap.ending)}.</p>'
    if recap.predictions:
        yield "<h4>Prediction test: shaded cards were marked, and ✗ is a mistake</h4>"
        yield from map(_prediction, recap.predictions)
    if recap.own_words is not None:
        yield f'<h4>In their own words</h4><p class="verbatim">{escape(recap.own_words)}</p>'


def _row(parts: Iterator[str]) -> str:
    return f'<div class="cards">{"".join(parts)}</div>'


def _card(name: str, *states: str) -> str:
    if card := FULL.named.get(name):
        suit, value, colour, spoken = PIPS[card.suit], RANKS[card.value], card.color, name
    else:
        colour, value = name[0], escape(name[1:])
        suit, word = _SUITS[colour]
        spoken = f"{word} {value}"
    said = ", ".join([spoken, *(state for state in states if state != "small")])
    return (
        f'<span class="card {colour} {" ".join(states)}" role="img" aria-label="{said}">'
        f"<span>{value}</span><span>{suit}</span></span>"
    )


def _statement(stated: Stated) -> str:
    words = stated.sentence or stated.expression or "Not in the rule language."
    return f"<p>{sign(stated.right)}Turn {stated.turn}: {escape(words)}</p>"


def _prediction(predicted: Predicted) -> str:
    shown = '<p class="quiet">After</p>' + _row(_card(card) for card in predicted.mainline)
    if (marked := predicted.marked) is None:
        return f"{shown}<p>{sign(False)}The reply was unreadable.</p>"
    cards = []
    for card in map(str, SMALL.cards):
        states = ["marked"] if card in marked else []
        if (card in marked) != (card in predicted.legal):
            states.append("mistaken")
        cards.append(_card(card, "small", *states))
    return f'{shown}<div class="marks">{"".join(cards)}</div>'
