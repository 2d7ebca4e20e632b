"""Plays a task with its baselines and with nonsense, and notes all that it shows and scores.

This runs as a process of its own, which ends itself if one call into the task takes too long.
"""

import faulthandler
import hashlib
import json
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from pydantic import BaseModel, ValidationError

from experiment.banks import SEED, shipped_items
from experiment.dice import Dice
from experiment.errors import Refusal
from experiment.steps import Step
from experiment.study.files import presets, read_named
from experiment.task_check.rules import score_problems, step_problems
from experiment.tasks import REGISTRY, task_class
from experiment.tasks.base import AnyTask, Item, Measure, Strategy, Task
from experiment.tasks.contract import MAX_RESPONSES, NEVER_ENDS, check_surroundings, checked_reply
from experiment.tasks.loading import (
    BrokenTask,
    blaming_tasks,
    file_class,
    installed_class,
    named,
    place_of,
)

ITEMS, RUNS = 12, 3
NONSENSE = {
    "empty replies": [""],
    "nonsense": ["I would rather not say.", "?", "Answer:", " \n", "{", "<think>", "ß²٣ 🙂 \x00"],
    "numbers": ["0", "-1", "99999999999999999999", "1.5", "nan", "²"],
    "long replies": ["one two, 3 (and) " * 100],
}


class Played(BaseModel):
    """What one process found of one task under one set of settings."""

    label: str
    items: int = 0
    measure: Measure
    problems: dict[str, str] = {}
    """Each problem, with the first circumstances in which it arose."""
    digests: dict[str, list[tuple[str, str]]] = {}
    """For each play: the method that gave each result in turn, and that result's digest."""
    places: dict[str, str] = {}
    """Where each of those methods is."""
    scores: dict[str, dict[str, float]] = {}
    """The main measure, by player and play."""


class Findings(BaseModel):
    tasks: list[Played] = []
    refusal: str = ""


class Clock:
    """faulthandler needs no turn from the interpreter, so it also ends a loop in C."""

    def __init__(self, seconds: float, file: TextIO) -> None:
        self._seconds, self._file = seconds, file

    def restart(self, times: int = 1) -> None:
        faulthandler.dump_traceback_later(self._seconds * times, exit=True, file=self._file)


class Rehearsal:
    def __init__(self, label: str, task: AnyTask, bank: Sequence[Item], clock: Clock) -> None:
        self.found = Played(label=label, measure=task.main)
        self._task, self._bank, self._clock = task, bank, clock
        self._during = self._key = ""

    def run(self, *, backwards: bool) -> Played:
        """Playing `backwards` as well shows up a task that remembers its earlier calls."""
        task, players = self._task, {}
        items = _spread(self._bank)
        self.found.items = len(items)
        with self._part("reading its bank"):
            self._note("bank", task.bank.make, [(item, item.row) for item in self._bank])
            self._check_bank(items)
        with self._part("giving its instructions and methods"):
            items += self._surroundings(items)
            players = self._players()
        plays = [(item, name, run) for item in items for name, run in players]
        for item, name, run in reversed(plays) if backwards else plays:
            with self._part(f"playing {item.id} with {name}", run):
                if not self._play(item, name, run, players[name, run]):
                    break
        return self.found

    @contextmanager
    def _part(self, during: str, run: int = 0) -> Iterator[None]:
        self._during, self._key = during, f"{during}\n{run}"
        try:
            with blaming_tasks():
                yield
        except Refusal as fault:
            self._problem(str(fault))
        except Exception as error:  # Raised here, by what the task gave.
            what = f"something that it gave has the wrong form ({type(error).__name__}: {error})."
            self._problem(f"{place_of(type(self._task))}: {what}")

    def _problem(self, problem: str, method: str = "") -> None:
        if method:
            problem = f"{place_of(getattr(self._task, method))}: `{method}` {problem}"
        self.found.problems.setdefault(problem, self._during)

    def _note(self, name: str, code: Callable[..., object], result: object) -> None:
        if name not in self.found.places:
            self.found.places[name] = place_of(code)
        shown = json.dumps(result, default=_plain)
        digest = hashlib.sha256(shown.encode()).hexdigest()[:12]
        self.found.digests.setdefault(self._key, []).append((name, digest))

    def _call(self, method: str, *arguments: object) -> Any:
        self._clock.restart()
        result = getattr(self._task, method)(*arguments)
        self._note(method, getattr(self._task, method), result)
        return result

    def _shown(self, method: str, step: object) -> None:
        for problem in step_problems(self._task, step, asks=method == "step"):
            self._problem(problem, method)

    def _check_bank(self, items: Sequence[Item]) -> None:
        bank = self._task.bank
        self._clock.restart(times=6)
        rows = [*(item.row for item in items), {}, dict.fromkeys([*bank.fields, "id"])]
        checked = bank.check(rows)
        if len(checked) != len(rows):
            self._problem(f"{place_of(bank.check)}: it must give one CheckedRow for each row.")
        for item, row in zip(items, checked, strict=False):
            if row.problems:
                self._problem(f"{place_of(bank.check)}: it refuses {item.id}: {row.problems[0]}")
                break

    def _surroundings(self, items: Sequence[Item]) -> list[Item]:
        """Checks what comes before and after the items. Returns any item to practise on."""
        hand = items[: self._task.settings.per_list]
        self._clock.restart()
        check_surroundings(self._task, hand)
        for step in self._call("briefing", hand):
            self._shown("briefing", step)
        for question in self._call("comprehension", hand):
            if question.answer not in (question.options or [question.answer or ""]):
                self._problem(f"gave {question.name!r} no answer to pass with.", "comprehension")
        self._call("closing_questions")
        practice = self._call("practice", hand) if self._task.settings.practice else None
        return [practice] if practice and practice not in items else []

    def _players(self) -> dict[tuple[str, int], Strategy[Item]]:
        task = self._task
        self._clock.restart()
        baselines = task.baselines()
        players: dict[tuple[str, int], Strategy[Item]] = {
            (name, run): baseline.respond
            for name, baseline in baselines.items()
            for run in range(RUNS)
        }
        players["a simulated person", 0] = partial(_as_a_person, task)
        return players | {(name, 0): _saying(replies) for name, replies in NONSENSE.items()}

    def _play(self, item: Item, player: str, run: int, respond: Strategy[Item]) -> bool:
        """False if the item did not end, after which more plays would take long and tell little."""
        given: tuple[str, ...] = ()
        if (opening := self._call("opening", item)) is not None:
            self._shown("opening", opening)
        first = step = self._call("step", item, given)
        first_seen = json.dumps(first, default=_plain)
        if first is None:
            self._problem("gave no step to begin with.", "step")
        while step is not None:
            self._shown("step", step)
            if not isinstance(step, Step):
                return True
            if len(given) == MAX_RESPONSES:
                self._problem(NEVER_ENDS, "step")
                return False
            # At 0, 1, 2, 4, 8 and so on: people may stop anywhere, and scoring all would be slow.
            if len(given).bit_count() <= 1:
                self._score(item, given, finished=False)
            reply = checked_reply(respond, item, given, f"{SEED}/{run}/{item.id}")
            self._note(player, respond, reply)
            given += (reply,)
            step = self._call("step", item, given)
        if (ending := self._call("ending", item, given)) is not None:
            self._shown("ending", ending)
        value = self._score(item, given, finished=True)
        if value is not None and item in self._bank:
            self.found.scores.setdefault(player, {})[f"{item.id}/{run}"] = float(value)
        if json.dumps(self._call("step", item, ()), default=_plain) != first_seen:
            self._problem("is not deterministic: asked twice, it gave two first steps.", "step")
        return True

    def _score(self, item: Item, given: Sequence[str], *, finished: bool) -> float | None:
        score = self._call("score", item, given)
        problems = list(score_problems(self._task, score, len(given), finished=finished))
        for problem in problems:
            self._problem(problem, "score")
        return score.measures[self.found.measure.name] if finished and not problems else None


def _plain(value: object) -> object:
    """A value as JSON that is the same in every process, if the value is."""
    if isinstance(value, Item):
        return value.id, value.split, value.difficulty, value.facet
    if isinstance(value, Mapping):
        return dict(value)
    if fields := getattr(value, "__dataclass_fields__", None):
        return [getattr(value, name) for name in fields]
    return value.tolist() if hasattr(value, "tolist") else type(value).__name__


def _as_a_person(task: AnyTask, item: Item, responses: Sequence[str], seed: str) -> str:
    if type(task).simulate is Task.simulate:  # It only passes on a reply of one of these.
        for name in ("oracle", "random"):
            checked_reply(task.baselines()[name].respond, item, responses, seed)
    return checked_reply(task.simulate, item, responses, seed, 0.7)


def _saying(replies: Sequence[str]) -> Strategy[Item]:
    def respond(item: Item, responses: Sequence[str], seed: str) -> str:
        return replies[(Dice(seed).integer(0, len(replies)) + len(responses)) % len(replies)]

    return respond


def _spread(bank: Sequence[Item]) -> list[Item]:
    """A few items, from each facet in turn."""
    by_facet: dict[str, list[Item]] = {}
    for item in Dice(SEED).shuffled(bank):
        by_facet.setdefault(item.facet, []).append(item)
    turns = range(ITEMS)
    return [own[n] for n in turns for own in by_facet.values() if n < len(own)][:ITEMS]


def _cases(target: str, *, imported: bool) -> list[tuple[str, AnyTask, Sequence[Item]]]:
    """Each task that a target names, with a label and the items to draw on."""
    file, colon, name = target.rpartition(":")
    if imported:
        kind = installed_class(target, name)
    elif colon and file.endswith(".py"):
        kind = file_class(Path(file), name)
    elif target.endswith(".py"):
        kind = file_class(Path(target), "")
    elif target not in REGISTRY and (target in presets() or Path(target).suffix):
        return list(_in_study(target))
    else:
        kind = task_class(target)
    kind = named(kind, getattr(kind, "name", kind.__name__))
    try:
        settings = kind.Settings()
    except ValidationError as error:
        raise Refusal(f"{target} has settings with no default. Check a study file.") from error
    if not (bank := shipped_items(kind)):
        raise BrokenTask(f"{place_of(kind.bank.make)}: it makes no items. Check a study file.")
    return [(kind.name, kind(settings), bank)]


def _in_study(target: str) -> Iterator[tuple[str, AnyTask, Sequence[Item]]]:
    study = read_named(target)
    for name in study.spec.tasks:
        for condition in study.conditions:
            lists = (dealt for dealt in study.lists if dealt.condition == condition)
            ids = dict.fromkeys(item for dealt in lists for item in dealt.parts[name])
            label = f"{name} ({condition})" if condition else name
            yield label, study.task(name, condition), [study.items[name][item] for item in ids]


def rehearse(target: str, folder: Path, seconds: float, *, imported: bool, backwards: bool) -> None:
    with (folder / "stack").open("w", encoding="utf-8") as stack:
        clock = Clock(seconds, stack)
        clock.restart(times=6)
        try:
            with blaming_tasks():
                cases = _cases(target, imported=imported)
            found = Findings(tasks=[Rehearsal(*c, clock).run(backwards=backwards) for c in cases])
        except Refusal as refusal:
            found = Findings(refusal=str(refusal))
        faulthandler.cancel_dump_traceback_later()
    (folder / "findings").write_text(json.dumps(found.model_dump()), encoding="utf-8")


if __name__ == "__main__":
    rehearse(folder=Path(sys.argv[1]), **json.loads(sys.argv[2]))
    os._exit(0)  # A thread that the task started must not keep the process alive.
