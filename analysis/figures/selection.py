"""The scores behind a figure: those that the report's main results use, under a filter."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pkgutil import resolve_name
from typing import Self, TypeVar

import pandas as pd

from analysis.figures.looks import Look, Looks
from analysis.opened import OpenedStudy
from analysis.report.results import PEOPLE, MeasureResult, Repeat, Report, Unreadable
from analysis.report.scopes import Scope, clusters_of, scopes_of
from analysis.report.score_set import Side, study_scores
from analysis.report.sentences import level
from analysis.stats.scores import Scores
from experiment.study.design import Study

R = TypeVar("R", MeasureResult, Repeat)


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


@dataclass(frozen=True, eq=False)
class Selection:
    """An opened study, seen through a filter."""

    opened: OpenedStudy
    chosen: Filter = Filter()

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        released = cls is Selection and len(args) + len(kwargs) == 3
        return super().__new__(resolve_name("analysis.released:OfDataset") if released else cls)

    @property
    def study(self) -> Study:
        return self.opened.study

    @property
    def looks(self) -> Looks:
        return self.opened.looks

    @property
    def ci(self) -> str:
        """As in `95% CI`."""
        return level(self.study.spec.analysis.alpha)

    @property
    def tasks(self) -> list[str]:
        """The chosen tasks that have something to show, in the study's order."""
        known = self.study.task_names
        return [n for n in known if n in (self.chosen.tasks or known) and len(self.items(n))]

    @property
    def level(self) -> float:
        return 1 - self.study.spec.analysis.alpha

    @cached_property
    def players(self) -> pd.DataFrame:
        players = self.opened.players
        shown = [
            self.chosen.shows(group, kind)
            for group, kind in zip(players["group"], players["kind"], strict=True)
        ]
        keep = (players["condition"] == self.chosen.condition) & pd.array(shown, dtype=bool)
        if self.study.spec.exclusions.apply:
            keep &= ~players["flagged"]
        return players[keep]

    @cached_property
    def _scopes(self) -> dict[tuple[str, str], Scope]:
        """By task and facet. The report cuts its scores with the same code."""
        scores = study_scores(self.opened.dataset)
        return {
            (task.name, scope.facet): scope.main_and_other()[0]
            for task in scores.tasks
            for scope in scopes_of(scores, self.opened.players, task, self.chosen.difficulties)
            if scope.condition == self.chosen.condition
        }

    def items(self, task: str, facet: str = "") -> pd.DataFrame:
        """A row for each finished item of each player, with `group`, `who` and `_cluster`."""
        rows: list[int] = []
        if scope := self._scopes.get((task, facet)):
            for side in scope.rows:
                rows += scope.values(side, "_row").tolist() if self.chosen.shows(*side) else []
        items = self.opened.dataset.items.iloc[sorted(rows)]
        names = self.opened.players[["session", "group", "who"]]
        items = items[items["finished"]].merge(names, on="session")
        return items.assign(_cluster=clusters_of(self.study, task, items["item"]).to_numpy())

    def trials(self, task: str, facet: str = "") -> pd.DataFrame:
        """The trials of those items."""
        keys, trials = ["session", "item"], self.opened.drawn_trials
        finished = self.items(task, facet)[[*keys, "group", "who", "_cluster"]]
        return trials[trials["task"] == task].merge(finished, on=keys)

    def groups(self, frame: pd.DataFrame) -> Iterator[tuple[Look, pd.DataFrame]]:
        """Each group's rows, in the report's order."""
        parts = {Side(str(n), str(k)): rows for (n, k), rows in frame.groupby(["group", "kind"])}
        for side in sorted(parts, key=lambda side: side.rank):
            yield self.looks.look(*side), parts[side]

    def report(self, keys: Iterable[str], *, detail: bool = True) -> Report:
        return self.opened.report_on(tuple(keys), self.chosen.difficulties, detail)

    def results(self, keys: Iterable[str], *, detail: bool = True) -> list[MeasureResult]:
        """Those of the named results that pass the filter and have a player."""
        return [result for result in self.shown(self.report(keys, detail=detail)) if result.groups]

    def measure(self, task: str, measure: str) -> list[MeasureResult]:
        """One measure of a task: pooled, and then by facet."""
        facets = sorted(set(self.items(task)["facet"]) - {""})
        scopes = [task, *(f"{task}/{facet}" for facet in facets)]
        return self.results(f"{scope}:{measure}" for scope in scopes)

    def unreadable(self, task: str = "") -> list[Unreadable]:
        """The counts that pass the filter, for one task or for all that it keeps."""
        tasks = [task] if task else self.chosen.tasks
        return [
            count
            for count in self.report([], detail=False).unreadable
            if count.condition == self.chosen.condition
            and (not tasks or count.task in tasks)
            and self.chosen.shows(count.group, count.kind)
        ]

    def shown(self, report: Report) -> list[MeasureResult]:
        """The report's results that pass the filter. Hiding a model changes no other's numbers."""
        return [
            replace(
                self._shown(result),
                exclusions=tuple(
                    n for n in result.exclusions if self.chosen.shows(n.group, n.kind)
                ),
                other_exclusions=result.other_exclusions and self._shown(result.other_exclusions),
                first_item=result.first_item and self._shown(result.first_item),
            )
            for result in report.measures
            if result.condition == self.chosen.condition
            and result.task_name in (self.chosen.tasks or [result.task_name])
        ]

    def _shown(self, result: R) -> R:
        return replace(
            result,
            groups=tuple(g for g in result.groups if self.chosen.shows(g.name, g.kind)),
            comparisons=tuple(c for c in result.comparisons if self.chosen.shows(c.model, c.kind)),
        )


def scores_of(rows: pd.DataFrame, column: str) -> Scores:
    """One group's values as the statistics take them: a mean for each player and item."""
    items = rows["_cluster" if "_cluster" in rows else "item"]
    means = rows[column].astype(float).groupby([rows["who"], items]).mean()
    who, item = (pd.factorize(means.index.get_level_values(n), sort=True)[0] for n in (0, 1))
    people = bool(rows["kind"].isin(PEOPLE).any())
    return Scores.of(who, item, means.to_numpy(), people=people)
