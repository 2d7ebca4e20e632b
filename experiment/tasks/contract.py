"""Sees that what a lab's task gives has the form that the rest of Yoked relies on.

A wrong form would otherwise fail far from its cause, with nothing to show whose fault it was.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from numbers import Real
from typing import Any

from experiment.steps import Question, Step
from experiment.tasks.base import AnyTask, Bank, Baseline, Difference, Item, Row, Score, Trial
from experiment.tasks.loading import BrokenTask, blaming_tasks, is_built_in, place_of

MAX_RESPONSES = 2000
"""To one item. A task that still asks after these is taken never to end."""
NEVER_ENDS = (
    f"never ends: it still asks after {MAX_RESPONSES:,} responses. "
    "Any reply at all must use up a step."
)


def _fault(code: Callable[..., object], problem: str) -> BrokenTask:
    return BrokenTask(f"{place_of(code)}: `{getattr(code, '__name__', 'it')}` {problem}")


def _all(kind: type, given: object) -> bool:
    return isinstance(given, Sequence) and all(isinstance(each, kind) for each in given)


def made_items(bank: Bank[Any], seed: int) -> tuple[Item, ...]:
    """A generator's items. The rows go through JSON, as the database will give them back."""
    rows = list(bank.make(seed) or ())
    try:
        rows = [json.loads(json.dumps(row)) for row in rows]
    except (TypeError, ValueError) as error:
        raise _fault(bank.make, f"must give rows that JSON can hold: {error}.") from error
    items = tuple(checked_item(bank, row) for row in rows)
    if len({item.id for item in items}) < len(items):
        raise _fault(bank.make, "gave two items the same id.")
    return items


def checked_item(bank: Bank[Any], row: Row) -> Item:
    item = bank.read(row)
    if not (isinstance(item, Item) and _all(str, (item.id, item.facet))):
        raise _fault(bank.read, "must give an Item whose id and facet are text.")
    return item


def check_surroundings(task: AnyTask, hand: Sequence[Item]) -> None:
    """Calls all that does not depend on a player, so that a fault in it stops no session."""
    if is_built_in(type(task)):
        return
    briefing, baselines = task.briefing(hand), task.baselines()
    practice = task.practice(hand) if task.settings.practice else None
    needs: list[tuple[Callable[..., object], bool, str]] = [
        (task.briefing, _all(Step, briefing), "a list of steps"),
        (task.practice, practice is None or isinstance(practice, Item), "an Item, or None"),
        (task.comprehension, _all(Question, task.comprehension(hand)), "a list of questions"),
        (task.closing_questions, _all(Question, task.closing_questions()), "a list of questions"),
        (task.methods, isinstance(task.methods_for(hand), str), "text"),
        (task.brief_methods, isinstance(task.brief_methods(hand), str), "text"),
        (task.differences, _all(Difference, task.differences(hand) or ()), "a list of Difference"),
        (task.minutes, isinstance(task.minutes(), Real) and task.minutes() > 0, "a number above 0"),
        (
            task.baselines,
            isinstance(baselines, Mapping)
            and {"random", "oracle"} <= baselines.keys()
            and _all(Baseline, list(baselines.values())),
            "a Baseline for each name, with 'random' and 'oracle' among them",
        ),
    ]
    for method, sound, needed in needs:
        if not sound:
            raise _fault(method, f"must give {needed}.")
    for step in briefing:
        if problem := step_problem(step):
            raise _fault(task.briefing, problem)


def checked_step(
    method: Callable[..., Step | None], item: Item, *given: Sequence[str]
) -> Step | None:
    """Calls `opening`, `step` or `ending`, and sees that a player can be sent what it gave."""
    with blaming_tasks(refusals=True):
        step = method(item, *given)
    if step is None:
        return None
    if problem := step_problem(step):
        raise _fault(method, problem)
    if step.asks and given and len(given[0]) >= MAX_RESPONSES:
        raise _fault(method, NEVER_ENDS)
    return step


def step_problem(step: object) -> str | None:
    if not isinstance(step, Step):
        return f"gave a {type(step).__name__} where a Step is needed."
    if isinstance(step.options, str) or not _all(str, (step.screen, step.text, *step.options)):
        return "gave a step whose screen, text and options are not all strings."
    try:
        json.dumps(step.view, allow_nan=False)
    except (TypeError, ValueError) as error:
        return f"gave a view that a browser cannot be sent: {error}."
    return None


def checked_reply(respond: Callable[..., str], *arguments: object) -> str:
    if not isinstance(reply := respond(*arguments), str):
        raise _fault(respond, f"must give its reply as text, not as {type(reply).__name__}.")
    return reply


def checked_score(task: AnyTask, item: Item, responses: Sequence[str]) -> Score:
    score = task.score(item, responses)
    if not is_built_in(type(task)) and (problem := _score_problem(task, score)):
        raise _fault(task.score, problem)
    if len(score.trials) != len(responses):
        raise _fault(task.score, "must give one Trial for each response.")
    return score


def _score_problem(task: AnyTask, score: object) -> str | None:
    if not (isinstance(score, Score) and _all(Trial, score.trials)):
        return "must give a Score, with a list of Trial."
    if score.measures is None:
        return None
    if not isinstance(score.measures, Mapping) or task.measures[0].name not in score.measures:
        return f"must give its measures by name, with {task.measures[0].name!r} among them."
    for name, value in score.measures.items():
        if value is not None and not hasattr(value, "__float__"):
            return f"gave {name!r} a {type(value).__name__}, where a number or None is needed."
    return None
