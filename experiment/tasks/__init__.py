"""The tasks that Yoked knows. A new one needs one line in `REGISTRY`."""

from pkgutil import resolve_name

from experiment.errors import Refusal, suggest
from experiment.tasks.base import AnyTask

# Named rather than imported, so that a command pays only for the tasks that it uses.
REGISTRY = {
    "ruleshift": "experiment.tasks.ruleshift.task:RuleShift",
    "eleusis": "experiment.tasks.eleusis.task:Eleusis",
    "escaip": "experiment.tasks.escaip.task:Escaip",
}


def task_class(name: str) -> type[AnyTask]:
    if name not in REGISTRY:
        raise Refusal(f"There is no task {name!r}. {suggest(name, REGISTRY)}")
    found: type[AnyTask] = resolve_name(REGISTRY[name])
    return found
