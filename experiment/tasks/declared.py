"""Sees that a task's class declares what it must, so that a slip is refused as the class loads."""

import inspect
from collections import Counter
from collections.abc import Iterator
from math import inf
from numbers import Real
from typing import TypeGuard

from experiment.tasks.base import AnyTask, Bank, Column, Measure, Task, TaskSettings

_OF_EVERY_ROW = """session player kind run condition list flagged group who pilot task item facet
    difficulty position"""
_OWN_COLUMNS = {
    "measures": f"{_OF_EVERY_ROW} finished n_replies n_unreadable unit repeated".split(),
    "trial_columns": f"{_OF_EVERY_ROW} trial response reading correct rt_ms input "
    "interrupted".split(),
}
"""The columns that Yoked's tables have beside a task's. Its others begin with an underscore."""


def lacking(task: type[AnyTask]) -> Iterator[str]:
    """Each completes "The class needs"."""
    for method in sorted(task.__abstractmethods__):
        yield f"a method `{method}`"
    for name, expected in inspect.getmembers(Task, inspect.isfunction):
        arguments = list(inspect.signature(expected).parameters)
        if inspect.isfunction(own := inspect.getattr_static(task, name)):
            try:
                inspect.signature(own).bind(*arguments)
            except TypeError:
                yield f"`{name}` to take ({', '.join(arguments)})"
    for name, kind in (("title", str), ("debrief", str), ("bank", Bank)):
        if not isinstance(getattr(task, name, None), kind):
            yield f"a `{name}` that is a {kind.__name__}"
    if not _are(Column, [getattr(task, "facet", None)]):
        yield "a `facet` that is a Column, with text for its name, label and description"
    if not (isinstance(task.Settings, type) and issubclass(task.Settings, TaskSettings)):
        yield "`Settings` that are a subclass of TaskSettings"
    if not _are(str, task.citations):
        yield "`citations` that are a tuple of texts"
    if not _are(Column, task.trial_columns):
        yield "`trial_columns`, a tuple of Column, with text for each name, label and description"
    elif not (_are(Measure, getattr(task, "measures", None)) and task.measures):
        yield "`measures`, a tuple of at least one Measure, with text for each name and label"
    else:
        yield from _of_names(task)
        yield from _of_measures(task)


def _are(kind: type, given: object) -> TypeGuard[tuple[object, ...]]:
    return isinstance(given, tuple | list) and all(
        isinstance(each, kind)
        and (not isinstance(each, Column) or _are(str, (each.name, each.label, each.description)))
        for each in given
    )


def _of_names(task: type[AnyTask]) -> Iterator[str]:
    for declared, ours in _OWN_COLUMNS.items():
        for name, times in Counter(column.name for column in getattr(task, declared)).items():
            if name in ours:
                yield f"another name than {name!r} in `{declared}`, since Yoked has such a column"
            elif times > 1:
                yield f"{name!r} only once in `{declared}`"


def _of_measures(task: type[AnyTask]) -> Iterator[str]:
    for measure in task.measures:
        if measure.better not in ("higher", "lower", None):
            yield f'"higher", "lower" or None as `better` of {measure.name!r}'
        if not _are_bounds(measure.bounds):
            yield f"the least and the most, each a number or None, as `bounds` of {measure.name!r}"
    timed = task.time_to_event
    if timed is not None and not (_are(str, timed) and len(timed) == 2):
        yield "two measures' names as `time_to_event`"
        timed = None
    names = [measure.name for measure in task.measures]
    for name in (task.learning_check, *(timed or ()), *(m.unrestricted for m in task.measures)):
        if name is not None and name not in names:
            yield f"a measure {name!r}, since it refers to one"


def _are_bounds(bounds: object) -> bool:
    match bounds:
        case [Real() | None as low, Real() | None as high]:
            return (-inf if low is None else float(low)) <= (inf if high is None else float(high))
    return False
