"""What a task's steps and scores must be like. Each problem follows the name of the method."""

import math
from collections.abc import Iterator, Mapping
from typing import SupportsFloat

from experiment.steps import Step
from experiment.tasks.base import AnyTask, Measure, Score
from experiment.tasks.contract import step_problem
from experiment.tasks.screen_files import SHARED, files_in, own_folder

_OF_THE_STAGE = ("notice", "question")


def step_problems(task: AnyTask, step: object, *, asks: bool) -> Iterator[str]:
    if problem := step_problem(step):
        yield problem
        return
    assert isinstance(step, Step)
    if asks and not step.asks:
        yield "gave a step that asks nothing. Give things to read in `opening` or `ending`."
    if step.asks and not asks:
        yield "gave a step that asks something. Use `notice`, or `asks=False`."
    if not step.text.strip():
        yield "gave a step with no text for a model to read."
    script, own = f"{step.screen}.js", files_in(own_folder(type(task)) or "")
    if not (step.screen in _OF_THE_STAGE or script in own or script in files_in(SHARED)):
        yield f"names the screen {step.screen!r}, but {script} is not in `screen_files`."


def score_problems(
    task: AnyTask, score: object, responses: int, *, finished: bool
) -> Iterator[str]:
    if not isinstance(score, Score):
        yield f"gave a {type(score).__name__} where a Score is needed."
        return
    if len(score.trials) != responses:
        yield "must give one Trial for each response."
    if any(trial.reading is None and trial.correct for trial in score.trials):
        yield "marked a response both unreadable and right. Give what it was read as."
    declared = {column.name for column in task.trial_columns}
    for name in sorted({name for trial in score.trials for name in trial.fields} - declared):
        yield f"gave the trial field {name!r}, which is not in `trial_columns`."
    if score.measures is None and finished:
        yield "gave no measures for an item that had ended."
    elif score.measures is not None and not finished:
        yield "gave measures before the item had ended. Give None until then."
    elif score.measures is not None:
        for name in sorted(score.measures.keys() - {measure.name for measure in task.measures}):
            yield f"gave {name!r}, which is not in `measures`."
        for measure in task.measures:
            yield from _value_problems(measure, score.measures)


def _value_problems(measure: Measure, values: Mapping[str, object]) -> Iterator[str]:
    value, (low, high) = values.get(measure.name), measure.bounds
    if measure.name not in values:
        yield f"left out the measure {measure.name!r}. Give None where it has no value."
    elif value is None:
        return
    elif not isinstance(value, SupportsFloat) or not math.isfinite(value):
        yield f"gave {measure.name!r} a value that is not a finite number."
    elif (low is not None and float(value) < low) or (high is not None and float(value) > high):
        yield f"gave {measure.name!r} a value outside its bounds, {measure.bounds}."
