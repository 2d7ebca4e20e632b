"""A round's next step, for the browser and for a model. Only practice ever names its rule."""

from collections.abc import Iterable
from typing import Any

from experiment.language import cached_by_words, ntr, ptr, tr
from experiment.steps import Step, notice
from experiment.tasks.eleusis.deck import SMALL, Card, spell
from experiment.tasks.eleusis.items import Secret
from experiment.tasks.eleusis.phrases import TOPICS
from experiment.tasks.eleusis.round import Event, Round
from experiment.tasks.eleusis.vocabulary import for_builder, statement_of
from experiment.tasks.eleusis.wording import MOVES, OWN_WORDS, PREDICT

_PLAY_SHARE = 0.75
"""Of a round's progress."""
_TELL_AFTER = 3


def _names(cards: Iterable[Card]) -> list[str]:
    return list(map(str, cards))


_DECK = _names(SMALL.cards)


@cached_by_words(64)
def _vocabulary() -> dict[str, Any]:
    return for_builder(TOPICS, lambda phrase: [phrase.numbers, False])


VOCABULARY = _vocabulary()
"""In English."""


def opening(item: Secret, played: Round) -> Step:
    if item.is_practice:
        return notice(
            tr("A practice round"),
            tr(
                "This round has {turns} turns and does not count. It shows you how to play a card, "
                "state a rule and mark your predictions.",
                turns=played.limit,
            ),
        )
    return new_rule(played)


def new_rule(played: Round) -> Step:
    return notice(
        tr("A new secret rule"),
        ntr(
            "This round counts, and has a rule of its own. You have {n} turn to find it.",
            "This round counts, and has a rule of its own. You have {n} turns to find it.",
            played.limit,
        ),
        button=tr("Start"),
    )


def fate(card: Card, accepted: bool | None) -> str:
    # Translators: For models. {card} is a name such as R3 or Q♥.
    return (
        tr("{card} was accepted.", card=card) if accepted else tr("{card} was refused.", card=card)
    )


def practice_ending(item: Secret, played: Round) -> Step:
    mainline, legal = played.test[0]
    marked = played.marks[0] if played.marks else None
    verdict = (
        tr("Your marks were exactly right.")
        if marked == legal
        else tr("Your marks were different.")
    )
    passages = [
        tr("The practice rule was this. {rule}", rule=item.said),
        tr("From now on you will not be told the rule, or whether your marks are right."),
    ]
    view = {
        "kind": "solution",
        "title": tr("The practice is over"),
        "passages": passages,
        "verdict": verdict,
        "deck": _DECK,
        "mainline": _names(mainline.cards),
        "accepted": _names(SMALL.among(legal)),
        "marked": _names(SMALL.among(marked or 0)),
    }
    solution = tr(
        "After {mainline}, these would be accepted: {cards}.",
        mainline=mainline,
        cards=spell(SMALL.among(legal)),
    )
    text = "\n".join([passages[0], f"{solution} {verdict}", passages[1]])
    return Step("cards", view, text, asks=False)


def step(item: Secret, played: Round, history: bool, alone: bool = False) -> Step | None:
    """`alone` is for a model that is sent none of its earlier turns."""
    if played.phase == "over":
        return None
    if played.phase == "play":
        view, text = _turn(item, played)
        progress = _PLAY_SHARE * played.turn / (played.limit + 1)
    else:
        view, text = _prediction(played) if played.phase == "test" else _own_words()
        progress = _PLAY_SHARE + (1 - _PLAY_SHARE) * len(played.marks) / (len(played.test) + 1)
    if alone:
        text = f"{_reminder(played)}\n{text}"
    if history or played.phase == "play":
        view["table"] = table(played, history)
    view |= {"kind": played.phase, "deck": _DECK, "practice": item.is_practice}
    return Step("cards", view, text, progress=progress)


def _reminder(played: Round) -> str:
    """What the screen shows during play, and afterwards the least that a person would recall."""
    if played.phase == "play":
        return tr("Mainline: {mainline}.", mainline=played.mainline)
    found = [event.move.rule for event in played.statements if event.success]
    mainline = tr("Your mainline was {mainline}.", mainline=played.mainline)
    if not (found and found[0]):
        return mainline
    return f"{mainline} {tr('The rule that you found: {rule}', rule=found[0].source)}"


def table(played: Round, history: bool) -> dict[str, Any]:
    return {
        "mainline": _names(played.mainline.cards),
        "sidelines": [_names(cards) if history else [] for cards in played.sidelines()],
        "statements": [
            {
                "sentence": played.said(event.move)
                or tr("A rule that was not made with the builder."),
                "right": event.success,
            }
            for event in played.statements
            if history
        ],
    }


def _outcome(event: Event) -> str:
    move = event.move
    if move.card:
        return fate(move.card, event.success)
    if move.kind == "unreadable":
        return tr("That was not one move.")
    if move.kind == "stop" or event.success:
        return ""
    if move.rule:
        return tr("That is not the rule.")
    # Translators: {fault} is a message of the context "fault", such as "is not one Python
    # expression".
    return tr("Wrong: your expression {fault}.", fault=move.fault)


def _turn(item: Secret, played: Round) -> tuple[dict[str, Any], str]:
    latest = played.events[-1] if played.events else None
    coach = _coach(item, played) if item.is_practice else ""
    time_to_state = item.is_practice and played.turn >= _TELL_AFTER
    view = {
        "turns": played.limit,
        "turns_left": played.turns_left,
        "statement_takes_turn": not played.may_state,
        "latest": latest
        and {
            "kind": latest.move.kind,
            "card": latest.move.card and str(latest.move.card),
            "success": latest.success,
        },
        "coach": coach,
        "time_to_state": time_to_state,
        "steps_to_state": _steps_to_state(item) if time_to_state else None,
        "vocabulary": _vocabulary(),
    }
    news = (
        f"{_outcome(latest)} {tr('Last card: {card}.', card=played.mainline.last)}"
        if latest
        else tr("The starter is {card}.", card=played.starter)
    )
    ask = (
        tr("Turns left: {left}. Your move ({moves})?", left=played.turns_left, moves=tr(MOVES))
        if played.turns_left
        else tr("No turns left. Your move (RULE: expression, or STOP)?")
    )
    return view, " ".join(filter(None, [news, coach, ask]))


def _coach(item: Secret, played: Round) -> str:
    if played.turn == 0:
        return tr("Play any card, and see whether it is accepted.")
    if played.turn < _TELL_AFTER:
        return tr("Try another. A refused card tells you as much as an accepted one.")
    return tr("Now practise stating a rule. Just this once, here it is. {rule}", rule=item.said)


def _steps_to_state(item: Secret) -> list[str]:
    """Where the builder keeps a practice rule's parts. A model has them all in one list."""
    statement = statement_of(item.rule.source)
    if statement is None:
        return []
    places = {phrase.expression: (topic, phrase) for topic in TOPICS for phrase in topic.phrases}
    return [
        tr("Choose “{label}”.", label=ptr("form", statement.form.label)),
        *(
            tr(
                "Choose the topic “{topic}”, and then “{phrase}”.",
                topic=ptr("topic", topic.name),
                phrase=ptr(topic.heading, phrase.words),
            )
            for topic, phrase in (places[part.expression] for part in statement.parts)
        ),
        tr("Choose “{label}”.", label=tr("State this rule")),
    ]


def _how_it_ended(played: Round) -> str:
    if played.ending == "stopped":
        return tr("Play is over.")
    if played.ending == "out of turns":
        return f"{_outcome(played.events[-1])} {tr('You have no turns left.')}"
    if played.points < 1:
        return tr("You found the rule.")
    return ntr(
        "You found the rule, and scored {n} point.",
        "You found the rule, and scored {n} points.",
        played.points,
    )


def _prediction(played: Round) -> tuple[dict[str, Any], str]:
    number, count = len(played.marks) + 1, len(played.test)
    mainline, _ = played.test[number - 1]
    news = _how_it_ended(played) if number == 1 else ""
    view = {
        "news": news,
        "solved": played.ending == "solved",
        "question": tr(PREDICT),
        "number": number,
        "count": count,
        "mainline": _names(mainline.cards),
    }
    # Translators: For models. In a language other than English and German, say too that `none`
    # is the reply for no card.
    ask = tr(
        "Prediction {number} of {count}. Same rule, new mainline: {mainline}. {question} Reply "
        "with a list of all such cards, out of R1 to R8 and B1 to B8.",
        number=number,
        count=count,
        mainline=mainline,
        question=view["question"],
    )
    return view, f"{news}\n{ask}".strip()


def _own_words() -> tuple[dict[str, Any], str]:
    question = tr(OWN_WORDS)
    return {"question": question}, f"{question} {tr('Reply in one sentence.')}"
