"""Cuts the scores into what is analysed together: a task or facet, in one condition."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
import pandas as pd
import scipy
from numpy.typing import NDArray

from analysis.report.results import PEOPLE, ErrorConsistency
from analysis.report.score_set import Scored, ScoreSet, Side
from analysis.stats.consistency import Consistency, Outcomes, between, within
from analysis.stats.scores import Floats, Ints, Scores, starts
from experiment import unreadable
from experiment.study.design import Study


@dataclass(frozen=True, eq=False)
class Scope:
    score_set: ScoreSet
    task: Scored
    facet: str
    condition: str
    columns: Mapping[str, NDArray[Any]]
    """Of all the task's rows. A `unit` is a person or a run, `_own_item` indexes `item_ids`, and
    `_row` is the place in the score set's items. `item` is what the statistics take as the item:
    the same, unless the task has clusters. An underscore leaves a name free for a measure."""
    item_ids: list[str]
    rows: Mapping[Side, Ints]
    """Which rows each group has here."""
    difficulties: tuple[str, ...] = ()
    """Those that the items were chosen by, if any."""
    all_flagged: frozenset[Side] = frozenset()
    """The groups that have no rows here because exclusions took them all."""
    _scores: dict[object, Scores] = field(default_factory=dict)
    """Shared with the scopes that are cut from this one, where most groups keep all their rows."""

    @property
    def name(self) -> str:
        return f"{self.task.name}/{self.facet}" if self.facet else self.task.name

    @cached_property
    def people(self) -> Side | None:
        return next((side for side in self.rows if side.people), None)

    def where(self, column: str, value: object) -> Self:
        """The same groups, even any that this leaves with no scores."""
        values = self.columns[column]
        return replace(self, rows={s: rows[values[rows] == value] for s, rows in self.rows.items()})

    def without_flagged(self) -> Self:
        kept = self.where("flagged", False)
        return replace(kept, all_flagged=frozenset(s for s in kept.rows if not len(kept.rows[s])))

    def main_and_other(self) -> tuple[Self, Self]:
        """What the main result rests on, and the same under the other choice on exclusions."""
        kept = self.without_flagged()
        return (kept, self) if self.score_set.exclusions_applied else (self, kept)

    def left_out(self, side: Side | None) -> str | None:
        """Tells a group that exclusions emptied from one that never played."""
        if side is None or side not in self.all_flagged:
            return None
        who = "person" if side.people else "run"
        return f"Every {who} is flagged for exclusion, and left out here."

    def values(self, side: Side, column: str) -> NDArray[Any]:
        return self.columns[column][self.rows[side]]

    def unread(self, side: Side, measure: str) -> NDArray[np.bool_]:
        """Which of a group's rows have a score that rests on an unreadable reply."""
        scored: NDArray[np.bool_] = np.isfinite(self.values(side, measure))
        return scored & (self.values(side, "n_unreadable") > 0)

    def scores(self, side: Side, measure: str, unread_as: float | None = None) -> Scores:
        """`unread_as` replaces each score that rests on an unreadable reply."""
        if unread_as is not None or side.people:
            return self._read(side, measure, unread_as)
        if (key := (measure, self.rows[side].tobytes())) not in self._scores:
            self._scores[key] = self._read(side, measure, None)
        return self._scores[key]

    def mean(self, side: Side, measure: str) -> float | None:
        if (side, measure) not in self._means:
            scores = self.scores(side, measure)
            self._means[side, measure] = scores.mean if len(scores.value) else None
        return self._means[side, measure]

    @cached_property
    def _means(self) -> dict[tuple[Side, str], float | None]:
        return {}

    def _read(self, side: Side, measure: str, unread_as: float | None) -> Scores:
        unit, item, value = (self.values(side, name) for name in ("unit", "item", measure))
        if unread_as is not None:
            value = np.where(self.unread(side, measure), unread_as, value)
        if self.values(side, "repeated").any():
            # Somebody who was tested twice is still one person.
            means = pd.Series(value).groupby([unit, item]).mean()
            unit, item = (means.index.get_level_values(n).to_numpy() for n in (0, 1))
            value = means.to_numpy()
        return Scores.of(unit, item, value, people=side.people)

    def weights(self, side: Side, measure: str) -> Floats:
        """Each row's part in the mean of item means: an item counts once, and so does each of its
        players. A row with no score has none."""
        scored = np.isfinite(self.values(side, measure))
        unit, item = (self.values(side, name)[scored] for name in ("unit", "item"))
        _, first, pair, tries = np.unique(unit * len(self.item_ids) + item, True, True, True)
        weights = np.zeros(len(scored))
        weights[scored] = 1 / (tries[pair] * np.bincount(item[first])[item])
        return weights

    @cached_property
    def error_consistency(self) -> ErrorConsistency:
        models = [side for side in self.rows if not side.people]
        if self.people is None:
            lacking = Consistency(note="There are no people to compare errors with.")
        elif self.people in self.all_flagged:
            lacking = Consistency(note=self.left_out(self.people))
        elif not self._widths.any():
            lacking = Consistency(note="This needs scores that are right (1) or wrong (0).")
        else:
            people = Outcomes(self._outcomes(self.people))
            pairs = {
                side.name: Consistency(note=self.left_out(side))
                if side in self.all_flagged
                else between(people, Outcomes(self._outcomes(side)))
                for side in models
            }
            return _gathered(within(people), pairs)
        return _gathered(lacking, {side.name: lacking for side in models})

    @cached_property
    def _widths(self) -> Ints:
        """How many decisions each item holds; 0 for an item that is not in this scope."""
        widths = np.zeros(len(self.item_ids), dtype=np.intp)
        for item in np.unique(np.concatenate([self.values(s, "_own_item") for s in self.rows])):
            widths[item] = max(map(len, self._results[item].values()), default=0)
        return widths

    @cached_property
    def _results(self) -> list[Mapping[int, Sequence[bool | None]]]:
        """For each of `item_ids`, by session."""
        return [self.score_set.outcomes.get((self.task.name, item), {}) for item in self.item_ids]

    def _outcomes(self, side: Side) -> "scipy.sparse.coo_array":
        """Somebody who met an item twice counts with their first try."""
        first = ~self.values(side, "_retried")
        units, players = np.unique(self.values(side, "unit")[first], return_inverse=True)
        items, sessions = (self.values(side, name)[first] for name in ("_own_item", "session"))
        faced = [
            self._results[item].get(session, ())
            for item, session in zip(items.tolist(), sessions.tolist(), strict=True)
        ]
        sizes = np.array(list(map(len, faced)), dtype=np.intp)
        results = np.array(list(chain.from_iterable(faced)), dtype=float)
        # An item's decisions lie side by side, from its first column on.
        shifts = np.repeat(starts(self._widths)[items] - starts(sizes), sizes)
        places = np.repeat(players, sizes), np.arange(len(results)) + shifts
        return scipy.sparse.coo_array((results, places), (len(units), self._widths.sum()))


def _gathered(people: Consistency, models: Mapping[str, Consistency]) -> ErrorConsistency:
    return ErrorConsistency(
        human_human=people.kappa,
        human_model={name: found.kappa for name, found in models.items()},
        human_pairs=people.pairs,
        model_pairs={name: found.pairs for name, found in models.items()},
        note=next((found.note for found in (people, *models.values()) if found.note), None),
    )


def scopes_of(
    score_set: ScoreSet, players: pd.DataFrame, task: Scored, difficulties: Collection[str]
) -> Iterator[Scope]:
    """The whole task and then each facet, in each condition. `players` are those with a `group`."""
    names = [measure.name for measure in task.measures]
    wanted = score_set.items["task"] == task.name
    if difficulties:
        wanted &= score_set.items["difficulty"].isin(difficulties)
    names.append("n_unreadable")  # A table of scores lacks it, and gets zeros.
    taken = ["session", "item", "facet", "position", *names]
    frame = score_set.items.reindex(columns=taken, fill_value=0)[wanted]
    if unreadable.MEASURE in frame:
        frame["n_unreadable"] = frame["n_unreadable"].mask(frame[unreadable.MEASURE] == 0, 0)
    frame = frame.assign(_row=np.flatnonzero(wanted))
    frame = frame.merge(_units(players), on="session")
    own_items, item_ids = pd.factorize(frame["item"], sort=True)
    clusters = clusters_of(score_set.study, task.name, item_ids)
    frame = frame.assign(_own_item=own_items, item=pd.factorize(clusters, sort=True)[0][own_items])
    frame["repeated"] = frame.duplicated(["unit", "item", "condition"])
    frame["_retried"] = frame.duplicated(["unit", "_own_item", "condition"])
    numbers = ["_row", "session", "unit", "item", "_own_item", "position", "flagged", *names]
    numbers += ["repeated", "_retried"]
    columns = {name: frame[name].to_numpy() for name in numbers}
    ids, levels = list(item_ids), tuple(difficulties)
    whole = _by_side(frame)
    for facet in ["", *sorted(set(frame["facet"].unique()) - {""})]:
        for condition in score_set.conditions:
            here = frame["condition"] == condition
            inside = (here & (frame["facet"] == facet) if facet else here).to_numpy()
            rows = {side: own[inside[own]] for side, own in whole.items() if inside[own].any()}
            # Imports may have no condition. That is no reason to list an empty one for each task.
            if rows or not (facet or (len(score_set.conditions) > 1 and not condition)):
                yield Scope(score_set, task, facet, condition, columns, ids, rows, levels)


def clusters_of(study: Study | None, task: str, ids: Iterable[str]) -> pd.Index:
    """What the statistics take as the item, for each of a task's items."""
    if study is None or (field := study.task_class(task).cluster_by) is None:
        return pd.Index(ids)
    return pd.Index([str(study.items[task][each].row.get(field, each)) for each in ids], dtype=str)


def _units(players: pd.DataFrame) -> pd.DataFrame:
    """A person is one unit in all their sessions, and each run of a model is its own."""
    first_session = players.groupby(["kind", "player"])["session"].transform("first")
    unit = first_session.where(players["kind"].isin(PEOPLE), players["session"])
    return players[["session", "group", "kind", "condition", "flagged"]].assign(unit=unit)


def _by_side(frame: pd.DataFrame) -> dict[Side, Ints]:
    groups: Mapping[Any, Any] = frame.groupby(["group", "kind"]).indices
    rows = {Side(str(name), str(kind)): own for (name, kind), own in groups.items()}
    return {side: rows[side] for side in sorted(rows, key=lambda side: side.rank)}
