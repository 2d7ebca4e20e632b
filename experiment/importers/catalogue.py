"""The items that an import may name: the study's own, and behind them the shipped banks."""

from functools import cache

from experiment.banks import shipped_items
from experiment.errors import suggest
from experiment.importers.batch import ItemKey
from experiment.study.design import Study
from experiment.tasks import REGISTRY
from experiment.tasks.base import Item


class Catalogue:
    def __init__(self, study: Study) -> None:
        self.study = study

    def item(self, key: ItemKey) -> Item:
        return self.study.items.get(key.task, {}).get(key.item) or _shipped(key.task)[key.item]

    def items(self, task: str) -> list[Item]:
        """A task's items, the study's first."""
        own = self.study.items.get(task, {})
        return [*own.values(), *(item for item in shipped_items(task) if item.id not in own)]

    def named(self, item: str, task: str | None = None) -> list[ItemKey]:
        """The items with an id. Researchers' own banks for two tasks may share one."""
        tasks = [task] if task else list(REGISTRY)
        own = [name for name in tasks if item in self.study.items.get(name, {})]
        return [ItemKey(name, item) for name in own or [t for t in tasks if item in _shipped(t)]]

    def unknown(self, item: str, task: str | None) -> str:
        """Says that there is no such item, and what may have been meant."""
        known = [each.id for name in ([task] if task else REGISTRY) for each in self.items(name)]
        nearest = suggest(item[:60], known)
        return (
            f"there is no {f'{task} ' if task else ''}item {item[:60]!r} in the study "
            f"{self.study.label} or a shipped bank. "
            + (f"{nearest} " if nearest.endswith("?") else "")
            + "If it is another study's, name that with --study."
        )


@cache
def _shipped(task: str) -> dict[str, Item]:
    return {item.id: item for item in shipped_items(task)}
