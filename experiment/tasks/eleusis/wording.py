"""What players and readers are told."""

from itertools import groupby

from experiment.language import N_, ntr, ptr, tr
from experiment.steps import Question, Step
from experiment.tasks.base import Difference
from experiment.tasks.eleusis.deal import PREDICTIONS
from experiment.tasks.eleusis.phrases import TOPICS, Phrase
from experiment.tasks.eleusis.round import WRONG_STATEMENT_COST
from experiment.tasks.eleusis.vocabulary import FORMS, PARTS, one_of
from experiment.words import counted

MOVES = N_("PLAY card, RULE: expression, or STOP")
OWN_WORDS = N_("What do you think the rule was? Say it in your own words.")
PREDICT = N_("Which cards would be accepted next?")


def comprehension() -> tuple[Question, Question]:
    last = N_("the last card of the mainline")
    accepted = N_("every card that would be accepted")
    return (
        Question(
            "eleusis_last_card",
            tr("You play a card and it is refused. Which card does your next card have to follow?"),
            (N_("the refused card"), last, N_("always the starter")),
            last,
        ),
        Question(
            "eleusis_marking",
            tr(
                "After playing, you are shown a mainline and asked about the next card. What do "
                "you mark?"
            ),
            (N_("one card only"), N_("every card that would be refused"), accepted),
            accepted,
        ),
    )


COMPREHENSION = comprehension()
"""In English."""

DEBRIEF = "\n\n".join(
    [
        N_(
            "The card game is a small version of Eleusis, which Robert Abbott invented. Playing it "
            "is like doing science: you choose experiments, form an idea and put it to the test. "
            "We are interested in which cards people choose to try, and in how well they can then "
            "predict new cases."
        ),
        N_(
            "Some of the rules are hard to find in so few turns, so do not worry if one escaped "
            "you."
        ),
    ]
)


def how_long(rounds: int, turns: int) -> str:
    return " ".join(
        [
            ntr(
                "You will play one round.",
                "You will play {n} rounds, each with a new rule.",
                rounds,
            ),
            ntr("A round has up to {n} turn.", "A round has up to {n} turns.", turns),
        ]
    )


def briefing(turns: int, rounds: int, same_for_both: bool = False) -> list[Step]:
    game = [
        tr(
            "A secret rule decides which card may come next. Your task is to find it by trying "
            "cards. There are 16: red and black, each numbered 1 to 8."
        ),
        tr(
            "A starter card begins a row, the mainline. On each turn you play any card, even one "
            "that you have played before. If the rule accepts it, it joins the mainline. If not, "
            "it goes to a sideline and the mainline stays as it was."
        ),
        tr(
            "The rule may depend on the colour and number of your card, on the last card of the "
            "mainline, or on the whole mainline. Refused cards never affect it."
        ),
    ]
    once = tr(
        "After each card you may state the rule once; any other statement takes a turn of its own."
    )
    stating = [
        f"{how_long(rounds, turns)} {once}",
        tr(
            "A right statement ends play, and the sooner it comes the more points you score. A "
            "wrong one costs {cost} points. Refused cards cost only their turn. You may also stop "
            "at any time.",
            cost=WRONG_STATEMENT_COST,
        ),
        tr(
            "Then comes the part that counts most. You see {count} new mainlines made by the same "
            "rule, and for each you mark every card that would be accepted next. You are not told "
            "whether your marks are right.",
            count=PREDICTIONS,
        ),
    ]
    # Translators: For models. Keep the cards' names, such as B3: replies are read by them.
    example = tr(
        "Cards are written R1 to R8 (red) and B1 to B8 (black). Example: the starter was B3, and "
        "R6 was accepted. B8 and R7 were refused after R6. Then R1 was accepted, so the mainline "
        "is B3 R6 R1 and the last card is R1."
    )
    # Translators: For models. Keep PLAY, RULE: and STOP, wherever they occur.
    moves = tr(
        "On a turn, reply with one move: PLAY and a card, RULE: and an expression, or STOP. For "
        "example, PLAY B5 plays the black 5."
    )
    first = page(tr("Find the secret rule"), game, example, picture=True, table=_TABLE)
    title = tr("Stating the rule")
    if same_for_both:
        return [first, page(title, stating, moves, picture=False), _parts()]
    return [first, page(title, stating, f"{moves}\n{_vocabulary()}", picture=False)]


def page(title: str, passages: list[str], for_models: str, **for_people: object) -> Step:
    view = {"kind": "briefing", "title": title, "passages": passages, **for_people}
    return Step("cards", view, "\n\n".join([title, *passages, for_models]), asks=False)


_TABLE = {"mainline": ["B3", "R6", "R1"], "sidelines": [[], ["B8", "R7"], []]}


def _parts() -> Step:
    """The builder's whole vocabulary, in the same words and order for people and models."""
    passage = tr(
        "A rule is one of the parts below, or joins them: both A and B; either A or B; or if A "
        "then B, otherwise C. You need not learn them, since you can look them up as you play."
    )
    parts = [
        {
            "heading": f"{_opening(topic.heading)} …",
            "phrases": [
                ptr(topic.heading, each.words, k=one_of(list(map(str, each.numbers)) or [""]))
                for each in topic.phrases
            ],
        }
        for topic in TOPICS
    ]
    return page(tr("What a rule is made of"), [passage], _vocabulary(), parts=parts)


def _opening(heading: str) -> str:
    """Not `str.capitalize`, which would take the capitals from German nouns."""
    said = ptr("heading", heading)
    return said[:1].upper() + said[1:]


def blank_letter() -> str:
    # Translators: Stands for a number or a set in the parts that a model is given. Choose a
    # capital letter that could not be taken for a rank or a suit.
    return ptr("blank", "K")


def _vocabulary() -> str:
    """The builder's vocabulary, as a model needs it."""
    lines = [
        # Translators: For models. Keep Python's names: value, color, prev_value, abs and so on.
        tr(
            "An expression is Python and is true when a card is accepted. value and color are the "
            "card's; prev_value and prev_color the last card's; values and colors list the "
            "mainline, and n is its length. abs, len, min, max and sum are allowed. Any expression "
            "that behaves like the rule is right. Rules have the forms {forms}, with these parts:",
            forms="; ".join(form.expression.format("A", "B", "C") for form in FORMS),
        )
    ]
    for heading, topics in groupby(TOPICS, key=lambda topic: topic.heading):
        lines.append(f"{_opening(heading)} ...")
        lines += [_entry(heading, phrase) for topic in topics for phrase in topic.phrases]
    return "\n".join(lines)


def _entry(heading: str, phrase: Phrase) -> str:
    k = blank_letter()
    numbers = f" ({k}: {' '.join(map(str, phrase.numbers))})" if phrase.numbers else ""
    return f"{ptr(heading, phrase.words, k=k)}: {phrase.expression.replace('K', k)}{numbers}"


def differences(same_for_both: bool, history: bool) -> list[Difference]:
    found = []
    if not history:
        hidden = (
            "With the history hidden, models were reminded during the prediction test of their "
            "mainline and of any rule that they had found, whereas people had to remember them."
            if same_for_both
            else "Refused cards and earlier statements were hidden from people alone."
        )
        found.append(Difference(hidden, ("show_history", "same_for_both")))
    if not same_for_both:
        briefed = (
            f"Models were briefed on all {len(PARTS)} parts of a rule, whereas people met them "
            "only in the rule builder."
        )
        found.append(Difference(briefed, ("same_for_both",)))
    stating = "People stated rules with a builder, whereas models could write any expression."
    return [*found, Difference(stating)]


SIMPLE_RULES = (
    " The rules dealt were the bank's simplest, single relations first and from either of its "
    "splits, and each list had the same mix of lighter and heavier ones."
)


CITATION = (
    "nph4rd. (n.d.). Eleusis-Small Rules [Data set]. Hugging Face. "
    "https://huggingface.co/datasets/nph4rd/eleusis-small-rules"
)


def brief_methods(turns: int, rounds: int, history: bool, source: str) -> str:
    return (
        "In Eleusis-small (after nph4rd, n.d.), players sought a secret rule for which of 16 cards "
        f"could follow a line of cards. The rules were {source}. There "
        f"{'was' if rounds == 1 else 'were'} {counted(rounds, 'round')}. For up to "
        f"{counted(turns, 'turn')}, players tried a card, saw it accepted or refused, and could "
        f"state the rule. People {'could' if history else 'could not'} review refused cards. "
        f"Players then marked which cards could follow each of {PREDICTIONS} new lines; prediction "
        "skill was the hit rate less the false-alarm rate."
    )


def methods(turns: int, rounds: int, practice: bool, history: bool, own_bank: bool) -> str:
    bank = (
        "Rules came from a bank that the researchers supplied."
        if own_bank
        else "Rules came from Yoked's bank of 1,730, which was generated to the description of the "
        "Eleusis-Small Rules data set (nph4rd/eleusis-small-rules) and is not that data set's rows."
    )
    seen = (
        "People could see the whole table, also during the prediction test."
        if history
        else "People saw only the mainline and their latest move, and no table during the "
        "prediction test."
    )
    return (
        "In Eleusis-small, players looked for a secret rule that said which of 16 cards (red or "
        f"black, 1 to 8) could follow a mainline of accepted cards. {bank} The data set's card "
        "gives no protocol, so the following one is Yoked's. Each player had "
        f"{counted(rounds, 'scored round')}{' after a guided practice round' if practice else ''}. "
        "A round began with a starter card fixed by the item, and had a turn limit of "
        f"{turns}. On a turn the player played any card, saw it accepted or refused, and could "
        "state the rule; a statement that did not follow a play took a turn, as did an unreadable "
        "reply. A right statement ended play, and the player could also stop. People built "
        "statements from plain-language parts; models were given the same parts and wrote an "
        "expression. A program judged a statement by its behaviour on the mainlines reachable from "
        "the starter: exhaustively where these reduce to few states, otherwise on a fixed probe "
        f"set. {seen} Players then marked, without feedback, which cards could follow each of "
        f"{PREDICTIONS} legal mainlines fixed by the item, and gave the rule in their own words, "
        "which were not scored. The main measure, skill, is the hit rate less the false-alarm "
        "rate, pooled over the marks; an unreadable prediction marks no card. Points are the turn "
        f"limit plus 1, less the solving turn, less {WRONG_STATEMENT_COST} for each wrong "
        "statement (at least 0, and 0 if unsolved). A play's information is the entropy of its "
        "outcome over the rules of Yoked's bank that fitted the earlier plays."
    )
