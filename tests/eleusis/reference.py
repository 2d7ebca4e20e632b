"""The game by Python's own `eval`, sharing no code with the task."""

import json
from functools import cache

from experiment import DATA

CARDS = [f"{color}{value}" for color in "RB" for value in range(1, 9)]
ROWS = [json.loads(line) for line in (DATA / "banks" / "eleusis.jsonl").read_bytes().splitlines()]
CARD_EXAMPLES = [
    "color != prev_color",
    "value >= prev_value",
    "value % 3 == prev_value % 3",
    "abs(value - prev_value) <= 2",
    "value > prev_value if color == prev_color else value < prev_value",
    "(value + sum(values)) % 2 == 0",
    "value % 2 == n % 2",
]


@cache
def _code(rule):
    return compile(rule, "<rule>", "eval")


def legal(rule, mainline):
    """The cards that may follow a mainline, which is a sequence such as ("R3", "B4")."""
    values, colors = [int(card[1]) for card in mainline], [card[0] for card in mainline]
    names = {"values": values, "colors": colors, "n": len(values)}
    names |= {"prev_value": values[-1], "prev_color": colors[-1]}
    code, found = _code(rule), []
    for card in CARDS:
        names["color"], names["value"] = card[0], int(card[1])
        if eval(code, names):
            found.append(card)
    return found


def is_legal_mainline(rule, mainline):
    return all(mainline[n] in legal(rule, mainline[:n]) for n in range(1, len(mainline)))


def _state(rule, mainline):
    """All that a shipped rule can know of a mainline."""
    values = [int(card[1]) for card in mainline]
    return (
        mainline[-1],
        "n %" in rule and len(values) % 2,
        "sum" in rule and sum(values) % 6,
        "min" in rule and min(values),
        "max" in rule and max(values),
    )


def reachable(rule, starters=CARDS, seen_by=""):
    """A mainline for each state that can be reached, with the cards that may follow it."""
    found, waiting = {}, [(card,) for card in starters]
    for mainline in waiting:
        state = _state(rule + seen_by, mainline)
        if state not in found:
            found[state] = mainline, legal(rule, mainline)
            waiting += [(*mainline, card) for card in found[state][1]]
    return dict(found.values())
