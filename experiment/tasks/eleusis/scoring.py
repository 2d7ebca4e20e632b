"""The measures of a round, and what is recorded of each response."""

from collections.abc import Iterator
from functools import lru_cache

from experiment.replies import without_reasoning
from experiment.tasks.base import Column, Measure, Score, Trial, Value
from experiment.tasks.eleusis.catalogue import entropy, shipped
from experiment.tasks.eleusis.deck import SMALL, spell
from experiment.tasks.eleusis.round import Event, Round
from experiment.tasks.eleusis.vocabulary import sentence_of

_SHARE = (0.0, 1.0)
_COUNT = (0.0, None)

MEASURES = (
    Measure(
        "skill",
        "Prediction skill",
        "Hit rate less false-alarm rate, pooled over the prediction test. 1 is perfect; marking "
        "all cards, none or at random gives 0.",
        "higher",
        (-1.0, 1.0),
    ),
    Measure("solved", "Solved", "1 if the player stated the rule, otherwise 0.", "higher", _SHARE),
    Measure("turns", "Turns", "Turns used before play ended, for whatever reason.", None, _COUNT),
    Measure(
        "wrong_statements",
        "Wrong statements",
        "Statements of the rule that were judged wrong, or were outside the rule language.",
        "lower",
        _COUNT,
    ),
    Measure(
        "points",
        "Points",
        "The turn limit plus 1, less the turn of the right statement, less 2 for each wrong one; "
        "at least 0, and 0 if unsolved.",
        "higher",
        _COUNT,
    ),
    Measure(
        "bits_per_play",
        "Information per play (bits)",
        "The mean of the plays' `bits`. Empty if no card was played.",
        "higher",
        _SHARE,
    ),
    Measure("hit_rate", "Hit rate", "The share of legal test cards marked.", "higher", _SHARE),
    Measure(
        "false_alarm_rate",
        "False-alarm rate",
        "The share of illegal test cards marked.",
        "lower",
        _SHARE,
    ),
    Measure(
        "unreadable_rate",
        "Unreadable replies",
        "The share of moves and predictions that could not be read.",
        "lower",
        _SHARE,
    ),
)

COLUMNS = (
    Column("step_kind", "Step", "play, statement, stop, unreadable, prediction or own_words."),
    Column("turn", "Turn", "The turn that a move belongs to, from 1; 0 for a stop before any."),
    Column("mainline", "Mainline", "The mainline before a move, or the one shown in a prediction."),
    Column("card", "Card", "The card played."),
    Column("accepted", "Accepted", "Whether the card joined the mainline."),
    Column(
        "bits",
        "Information (bits)",
        "The entropy of the play's outcome over the shipped bank's rules that fitted all earlier "
        "plays: 1 if it halves them, 0 if they all agree. Empty if none fitted.",
    ),
    Column("rules_left", "Rules left", "The shipped bank's rules that fit this and earlier plays."),
    Column("statement", "Statement", "The rule stated, as an expression."),
    Column("sentence", "Statement in words", "The same in the builder's words, if it has them."),
    Column("marked", "Cards marked", "The cards that a prediction said may follow."),
    Column("legal", "Legal cards", "The cards that may follow a prediction's mainline."),
    Column("hits", "Hits", "Legal cards marked in a prediction."),
    Column("false_alarms", "False alarms", "Illegal cards marked in a prediction."),
)
_BLANK: dict[str, Value] = dict.fromkeys(column.name for column in COLUMNS)
_NAMES = {card: str(card) for card in SMALL.cards}
_sentence = lru_cache(maxsize=4096)(sentence_of)


@lru_cache(maxsize=4096)
def _spelled(mask: int) -> str:
    return " ".join([_NAMES[card] for card in SMALL.among(mask)]) or spell(())


def score(played: Round) -> Score:
    trials = [*_moves(played), *_predictions(played)]
    unreadable = sum(trial.reading is None for trial in trials) / max(len(trials), 1)
    if played.own_words is not None:
        said = without_reasoning(played.own_words).strip()
        trials.append(Trial(said, None, _BLANK | {"step_kind": "own_words"}))
    if played.phase != "over":
        return Score(trials, None, _outcomes(played))
    return Score(trials, _measures(played, trials, unreadable), _outcomes(played))


def _moves(played: Round) -> Iterator[Trial]:
    catalogue = shipped()
    rules, left = catalogue.everything, catalogue.size
    mainline = str(played.starter)
    for event in played.events:
        fields = _BLANK.copy()
        fields.update(step_kind=event.move.kind, turn=event.turn, mainline=mainline)
        if (card := event.move.card) is None:
            yield _other_move(event, fields)
            continue
        accepting = rules & catalogue.accepting(event.mainline, card)
        count, name = accepting.bit_count(), _NAMES[card]
        bits = entropy(count, left) if left else None
        if event.success:
            rules, left, mainline = accepting, count, f"{mainline} {name}"
        else:
            rules, left = rules ^ accepting, left - count
        fields.update(card=name, accepted=event.success, bits=bits, rules_left=left)
        # A refused card may be the best experiment, so a play is neither right nor wrong.
        yield Trial(f"PLAY {name}", None, fields)


def _other_move(event: Event, fields: dict[str, Value]) -> Trial:
    if rule := event.move.rule:
        fields.update(statement=rule.source, sentence=_sentence(rule.source))
        return Trial(f"RULE: {rule.source}", event.success, fields)
    return Trial("STOP", None, fields) if event.move.kind == "stop" else Trial(None, False, fields)


def _predictions(played: Round) -> Iterator[Trial]:
    for (mainline, legal), marked in zip(played.test, played.marks, strict=False):
        reading = None if marked is None else _spelled(marked)
        fields = _BLANK | {
            "step_kind": "prediction",
            "mainline": str(mainline),
            "marked": reading,
            "legal": _spelled(legal),
            "hits": ((marked or 0) & legal).bit_count(),
            "false_alarms": ((marked or 0) & ~legal).bit_count(),
        }
        yield Trial(reading, marked == legal, fields)


def _outcomes(played: Round) -> list[bool | None]:
    """Each card of each test mainline, in deck order. An unreadable prediction has all wrong."""
    bits = SMALL.bits.values()
    outcomes: list[bool | None] = []
    for (_, legal), marked in zip(played.test, played.marks, strict=False):
        errors = SMALL.full if marked is None else marked ^ legal
        outcomes += [not errors & bit for bit in bits]
    return outcomes + [None] * (len(played.test) * len(bits) - len(outcomes))


def _measures(played: Round, trials: list[Trial], unreadable: float) -> dict[str, float | None]:
    pairs = [(legal, m or 0) for (_, legal), m in zip(played.test, played.marks, strict=True)]
    legal_cards = sum(legal.bit_count() for legal, _ in pairs)
    illegal_cards = len(pairs) * len(SMALL.cards) - legal_cards
    hit_rate = sum((marked & legal).bit_count() for legal, marked in pairs) / legal_cards
    false_alarm_rate = sum((marked & ~legal).bit_count() for legal, marked in pairs) / illegal_cards
    bits = [each for trial in trials if isinstance(each := trial.fields["bits"], float)]
    return {
        "skill": hit_rate - false_alarm_rate,
        "solved": int(played.ending == "solved"),
        "turns": played.turn,
        "wrong_statements": played.wrong_statements,
        "points": played.points,
        "bits_per_play": sum(bits) / len(bits) if bits else None,
        "hit_rate": hit_rate,
        "false_alarm_rate": false_alarm_rate,
        "unreadable_rate": unreadable,
    }
