"""Items whose trials are the same whatever the player replies, and so can be written out."""

from dataclasses import dataclass

from experiment.steps import Step
from experiment.tasks.base import AnyTask, Item


@dataclass(frozen=True)
class Script:
    steps: tuple[Step, ...]
    answers: tuple[str, ...]
    """The right answer to each step."""


def script_of(task: AnyTask, item: Item) -> Script | None:
    """None if a perfect player and a silent one would be shown different things."""
    oracle = task.baselines()["oracle"].respond
    steps: list[Step] = []
    right: list[str] = []
    while True:
        step, silent = task.step(item, right), task.step(item, [""] * len(right))
        if (step and step.text) != (silent and silent.text):
            return None
        if step is None:
            readings = (trial.reading or "" for trial in task.score(item, right).trials)
            return Script(tuple(steps), tuple(readings))
        steps.append(step)
        right.append(oracle(item, right, item.id))


def steps_of(task: AnyTask, item: Item) -> list[Step]:
    """The steps of an item that is known to have a script."""
    steps: list[Step] = []
    while (step := task.step(item, [""] * len(steps))) is not None:
        steps.append(step)
    return steps
