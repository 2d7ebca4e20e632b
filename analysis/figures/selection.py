"""The scores behind a figure: those that the report's main results use, under a filter."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd

from analysis.dataset import Dataset
from analysis.evidence import Side, with_groups
from analysis.figures.cast import Cast, Look
from analysis.results import PEOPLE, MeasureResult, Repeat, Report
from analysis.stats.scores import Scores


@dataclass(frozen=True)
class Filter:
    """An empty choice keeps everything."""

    condition: str = ""
    tasks: tuple[str, ...] = ()
    difficulties: tuple[str, ...] = ()
    models: tuple[str, ...] = ()
    baselines: bool = True

    def shows(self, group: str, kind: str) -> bool:
        if kind == "model":
            return not self.models or group in self.models
        return self.baselines or kind != "baseline"


def counted_players(dataset: Dataset) -> pd.DataFrame:
    """The players with their `group`, and `who`: the name of a person, or of one run."""
    players = with_groups(dataset.players, has_real_people=dataset.has_real_people)
    name = players["player"].astype(str)
    run = name + ", run " + players["run"].astype(str)
    return players.assign(who=name.where(players["kind"].isin(PEOPLE), run))


@dataclass(frozen=True, eq=False)
class Selection:
    dataset: Dataset
    cast: Cast
    chosen: Filter

    @property
    def level(self) -> float:
        return 1 - self.dataset.study.spec.analysis.alpha

    @cached_property
    def players(self) -> pd.DataFrame:
        players = counted_players(self.dataset)
        shown = [
            self.chosen.shows(group, kind)
            for group, kind in zip(players["group"], players["kind"], strict=True)
        ]
        keep = (players["condition"] == self.chosen.condition) & pd.array(shown, dtype=bool)
        if self.dataset.study.spec.exclusions.apply:
            keep &= ~players["flagged"]
        return players[keep]

    def items(self, task: str, facet: str = "") -> pd.DataFrame:
        """A row for each finished item of each player, with `group` and `who`."""
        items = self.dataset.items
        keep = (items["task"] == task) & items["finished"]
        if facet:
            keep &= items["facet"] == facet
        if self.chosen.difficulties:
            keep &= items["difficulty"].isin(self.chosen.difficulties)
        return items[keep].merge(self.players[["session", "group", "who"]], on="session")

    def trials(self, trials: pd.DataFrame, task: str, facet: str = "") -> pd.DataFrame:
        """The rows of `dataset.load_trials` that belong to those items."""
        keys = ["session", "item"]
        finished = self.items(task, facet)[[*keys, "group", "who"]]
        return trials[trials["task"] == task].merge(finished, on=keys)

    def groups(self, frame: pd.DataFrame) -> Iterator[tuple[Look, pd.DataFrame]]:
        """Each group's rows, in the report's order."""
        parts = {Side(str(n), str(k)): rows for (n, k), rows in frame.groupby(["group", "kind"])}
        for side in sorted(parts, key=lambda side: side.rank):
            yield self.cast.look(*side), parts[side]

    def results(self, report: Report) -> list[MeasureResult]:
        """The report's results that pass the filter. Hiding a model changes no other's numbers."""
        return [
            replace(
                result,
                groups=shown.groups,
                comparisons=shown.comparisons,
                exclusions=tuple(
                    n for n in result.exclusions if self.chosen.shows(n.group, n.kind)
                ),
                other_exclusions=result.other_exclusions and self._shown(result.other_exclusions),
                first_item=result.first_item and self._shown(result.first_item),
            )
            for result in report.measures
            if result.condition == self.chosen.condition
            and result.task_name in (self.chosen.tasks or [result.task_name])
            for shown in [self._shown(Repeat("", result.groups, result.comparisons))]
        ]

    def _shown(self, repeat: Repeat) -> Repeat:
        return Repeat(
            repeat.selection,
            tuple(g for g in repeat.groups if self.chosen.shows(g.name, g.kind)),
            tuple(c for c in repeat.comparisons if self.chosen.shows(c.model, c.kind)),
        )


def scores_of(rows: pd.DataFrame, column: str) -> Scores:
    """One group's values as the statistics take them: a mean for each player and item."""
    means = rows[column].astype(float).groupby([rows["who"], rows["item"]]).mean()
    who, item = (pd.factorize(means.index.get_level_values(n), sort=True)[0] for n in (0, 1))
    people = bool(rows["kind"].isin(PEOPLE).any())
    return Scores.of(who, item, means.to_numpy(), people=people)
