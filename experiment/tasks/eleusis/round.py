"""A round, replayed from its responses: the turns, the prediction test, then the own words."""

from collections import OrderedDict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeVar

from experiment.language import current_words
from experiment.replies import FirstRead
from experiment.tasks.eleusis.behaviour import Probe, judge
from experiment.tasks.eleusis.deal import deal
from experiment.tasks.eleusis.deck import Card, Mainline
from experiment.tasks.eleusis.first_moves import first_move
from experiment.tasks.eleusis.items import Secret
from experiment.tasks.eleusis.language import Rule
from experiment.tasks.eleusis.moves import Move, read_move
from experiment.tasks.eleusis.predictions import read_marks
from experiment.tasks.eleusis.sandbox import RuleError
from experiment.tasks.eleusis.vocabulary import said, sentence_of

PRACTICE_TURNS = 5
WRONG_STATEMENT_COST = 2
_STOP = Move("stop")
_ROUNDS_HELD = 500


class Event(NamedTuple):
    """One move and its outcome."""

    move: Move
    turn: int
    mainline: Mainline
    """As it stood before the move."""
    success: bool | None
    """Whether a card was accepted, or a statement right."""


@dataclass
class Round:
    rule: Rule
    starter: Card
    limit: int
    test: Sequence[Probe]
    asks_words: bool
    mainline: Mainline
    turn: int = 0
    """Turns used."""
    may_state: bool = False
    """Whether a statement now would share the last turn, and so take none of its own."""
    ending: Literal["solved", "stopped", "out of turns"] | None = None
    events: list[Event] = field(default_factory=list)
    marks: list[int | None] = field(default_factory=list)
    """The mask marked for each test mainline so far; None where the reply was unreadable."""
    own_words: str | None = None

    @property
    def turns_left(self) -> int:
        return self.limit - self.turn

    @property
    def phase(self) -> Literal["play", "test", "words", "over"]:
        if self.ending is None:
            return "play"
        if len(self.marks) < len(self.test):
            return "test"
        return "words" if self.asks_words and self.own_words is None else "over"

    @property
    def statements(self) -> list[Event]:
        return [event for event in self.events if event.move.kind == "statement"]

    @property
    def wrong_statements(self) -> int:
        return sum(not event.success for event in self.statements)

    @property
    def points(self) -> int:
        points = self.limit + 1 - self.turn - WRONG_STATEMENT_COST * self.wrong_statements
        return max(points, 0) if self.ending == "solved" else 0

    @property
    def plays(self) -> list[tuple[Mainline, Card, bool]]:
        """Each card played, with the mainline before it and whether it was accepted."""
        return [(e.mainline, e.move.card, bool(e.success)) for e in self.events if e.move.card]

    def sidelines(self) -> list[list[Card]]:
        """For each card of the mainline, those that were refused after it."""
        refused: list[list[Card]] = [[] for _ in self.mainline.values]
        for before, card, accepted in self.plays:
            if not accepted:
                refused[len(before.values) - 1].append(card)
        return refused

    def in_words(self, statement: Move) -> str | None:
        """None for a statement that the builder could not have made."""
        return sentence_of(statement.rule.source) if statement.rule else None

    def said(self, statement: Move) -> str | None:
        """The same for the player."""
        return said(statement.rule.source) if statement.rule else None

    def take(self, response: str) -> None:
        if self.ending is None:
            # The player was told the outcome of the move as it was read then.
            read = first_move if isinstance(response, FirstRead) else read_move
            self._move(read(response))
        elif self.phase == "test":
            self.marks.append(read_marks(response))
        elif self.phase == "words":
            self.own_words = response

    def _move(self, move: Move) -> None:
        before, success = self.mainline, None
        if move.card and not self.turns_left:
            move = _STOP
        if move.kind == "statement":
            self.turn += not self.may_state
            self.may_state = False
            success = self._is_right(move)
        elif move.kind != "stop":
            self.may_state = self.turns_left > 0
            self.turn += self.may_state
        if move.card and (success := self._accepts(move.card)):
            self.mainline = before.then(move.card)
        self.events.append(Event(move, self.turn, before, success))
        if move.kind == "statement" and success:
            self.ending = "solved"
        elif move.kind == "stop":
            self.ending = "stopped"
        elif self.turn == self.limit and not self.may_state:
            self.ending = "out of turns"

    def _is_right(self, statement: Move) -> bool:
        return statement.rule is not None and judge(self.rule, statement.rule, self.starter)

    def _accepts(self, card: Card) -> bool:
        try:
            return bool(self.rule.legal(self.mainline) & self.rule.deck.bits[card])
        except RuleError:
            # Only where the guard's probes missed a failure in an imported rule. Play goes on.
            return False


def replay(item: Secret, turns: int, responses: Sequence[str]) -> Round:
    """Responses beyond the round's end are ignored. Practice is shorter in every part."""
    dealt, practice = deal(item.id, item.row["rule"]), item.is_practice
    played = Round(
        dealt.rule,
        dealt.starter,
        limit=PRACTICE_TURNS if practice else turns,
        test=dealt.test[:1] if practice else dealt.test,
        asks_words=not practice,
        mainline=Mainline.of(dealt.starter),
    )
    for response in responses:
        played.take(response)
    return played


def resumed(item: Secret, turns: int, responses: Sequence[str]) -> AbstractContextManager[Round]:
    game = item.id, item.row["rule"], item.is_practice, turns
    return lent(game, responses, lambda: replay(item, turns, responses))


RoundT = TypeVar("RoundT", bound=Round)
_held = OrderedDict[tuple[object, ...], Any]()


@contextmanager
def lent(game: object, responses: Sequence[str], afresh: Callable[[], RoundT]) -> Iterator[RoundT]:
    """Lends what `afresh` would replay. The next turn goes on from it, and so does not replay them
    all. `game` holds all else that the round depends on."""
    # A response's class and the language say how it is read, and equal strings may differ in both.
    given = zip(map(type, responses), responses, strict=True)
    key = game, current_words(), *given
    played: RoundT | None = _held.pop(key, None)
    if played is None and responses:
        played = _held.pop(key[:-1], None)
        if played is not None:
            played.take(responses[-1])
    if played is None:
        played = afresh()
    yield played
    _held[key] = played
    if len(_held) > _ROUNDS_HELD:
        _held.popitem(last=False)
