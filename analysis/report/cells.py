"""One measure's scores, cut into cells: each group at each level of a factor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from analysis.report.factors import Factor, alphabetical
from analysis.report.learning import share_learned
from analysis.report.scopes import Scope
from analysis.report.score_set import Side
from analysis.report.sentences import listed
from analysis.stats.scores import Scores
from experiment.study.spec import MAX_CONDITIONS
from experiment.tasks.base import Measure
from experiment.words import counted

MOST_LEVELS = MAX_CONDITIONS
FEWEST_PLAYERS = 3
_NAMED = 10
NOBODY = Scores.of([], [], [], people=False)


@dataclass(frozen=True, eq=False)
class Cells:
    scope: Scope
    """Any one of those that the levels were cut from."""
    measure: Measure
    by: str | None
    """None where the levels are conditions that are to be averaged over."""
    levels: Mapping[str, Scope]
    notes: tuple[str, ...] = ()
    too_many: bool = False
    _scores: dict[tuple[Side, str], Scores] = field(default_factory=dict)

    @classmethod
    def of(cls, scopes: Sequence[Scope], measure: Measure, by: str | None) -> Self:
        """`scopes` are those of one task or facet, in each condition."""
        factors = scopes[0].score_set.factors
        if by and by in factors:
            return cls.by_factor(scopes, measure, by, factors[by])
        return cls.by_condition(scopes, measure, by)

    @classmethod
    def by_condition(cls, scopes: Sequence[Scope], measure: Measure, by: str | None) -> Self:
        named = {scope.condition: scope for scope in scopes if scope.condition or not by}
        notes = []
        if any(scope.rows for scope in scopes if scope.condition not in named):
            notes.append("Imported sessions that have no condition are left out.")
        levels = {name: named[name] for name in alphabetical(named)}
        if by and len(levels) > MOST_LEVELS:
            return cls(scopes[0], measure, by, {}, (_too_many(by, len(levels)),))
        return cls(scopes[0], measure, by, levels, tuple(notes))

    @classmethod
    def by_factor(cls, scopes: Sequence[Scope], measure: Measure, by: str, factor: Factor) -> Self:
        pooled = _pooled(scopes, factor)
        sizes, between, missing = _sizes(pooled, measure)
        found = [factor.levels[code] for code in sizes]
        kept = [code for code, n in sizes.items() if n >= FEWEST_PLAYERS or not between]
        if len(sizes) == 2:  # Their contrasts then say what is missing.
            kept = list(sizes)
        notes = [factor.note] if factor.note else []
        if small := [f"{factor.levels[c][:40]} ({n})" for c, n in sizes.items() if c not in kept]:
            more = [f"{len(small) - _NAMED:,} more"] if small[_NAMED:] else []
            named = listed([*small[:_NAMED], *more])
            notes.append(f"Left out, with fewer than {FEWEST_PLAYERS} people or runs: {named}.")
        if missing:
            notes.append(f"Left out, with no {by}: {counted(missing, 'score')}.")
        if respelled := [level for level in factor.respelled if level in found]:
            notes.append(f"Other spellings are counted with {listed(respelled[:_NAMED])}.")
        if len(kept) > MOST_LEVELS:
            return cls(pooled, measure, by, {}, (_too_many(by, len(kept)),), too_many=True)
        if not sizes:
            notes.append(f"No score here has a level of {by}." if missing else "There is no score.")
        elif len(kept) < 2:
            notes.append(f"A contrast needs scores at two levels of {by}.")
        elif sum(bool(scope.rows) for scope in scopes) > 1:
            notes.append("The conditions are pooled here.")
        # Models are not asked their age: a group with no level takes no part.
        rows = {s: r for s, r in pooled.rows.items() if (pooled.values(s, "_level") >= 0).any()}
        pooled = replace(pooled, rows=rows)
        levels = {factor.levels[code]: pooled.where("_level", code) for code in kept}
        return cls(pooled, measure, by, levels, tuple(notes))

    @property
    def sides(self) -> list[Side]:
        """The people and then the models. Baselines take no part in contrasts."""
        found = {side for scope in self.levels.values() for side in scope.rows}
        names = {side.name: side for side in found if side.kind == "model"}
        return [
            *(side for side in found if side.people),
            *map(names.__getitem__, alphabetical(names)),
        ]

    def on_items_of(self, side: Side) -> Self:
        """Only the items on which this group has a score, at any level."""
        items = np.concatenate([self.scores(side, level).items for level in self.levels])
        levels = {
            name: replace(
                scope,
                rows={s: r[np.isin(scope.values(s, "item"), items)] for s, r in scope.rows.items()},
            )
            for name, scope in self.levels.items()
        }
        return replace(self, levels=levels, _scores={})

    def scores(self, side: Side, level: str) -> Scores:
        if (side, level) not in self._scores:
            scope = self.levels[level]
            played = side in scope.rows
            self._scores[side, level] = scope.scores(side, self.measure.name) if played else NOBODY
        return self._scores[side, level]

    def learned(self, side: Side, level: str) -> float | None:
        scope = self.levels[level]
        return share_learned(scope, side, self.measure) if side in scope.rows else None

    def unread(self, side: Side, level: str) -> int:
        """How many of a cell's scores rest on an unreadable reply."""
        return int(self.levels[level].unread(side, self.measure.name).sum())


def _too_many(by: str, levels: int) -> str:
    return (
        f"{by} has {levels:,} levels, and a contrast takes {MOST_LEVELS} at most. "
        "Group them into fewer."
    )


def _pooled(scopes: Sequence[Scope], factor: Factor) -> Scope:
    """All the conditions as one, less the baselines, with a column for each score's level."""
    columns = dict(scopes[0].columns, _level=factor.codes[scopes[0].columns["_row"]])
    sides = {side for scope in scopes for side in scope.rows if side.kind != "baseline"}
    rows = {s: np.concatenate([each.rows[s] for each in scopes if s in each.rows]) for s in sides}
    if len(scopes) > 1:  # Somebody may have met an item in two conditions.
        columns["repeated"] = np.ones_like(columns["repeated"])
    return replace(scopes[0], condition="", columns=columns, rows=rows)


def _sizes(pooled: Scope, measure: Measure) -> tuple[dict[int, int], bool, int]:
    """The players of each level's largest group; whether nobody is at two levels; and how many
    scores have no level, in the groups that have any."""
    sizes: dict[int, int] = {}
    between, missing = True, 0
    for side in pooled.rows:
        scored = np.isfinite(pooled.values(side, measure.name))
        unit, level = (pooled.values(side, name)[scored] for name in ("unit", "_level"))
        if (known := level >= 0).any():
            missing += int((~known).sum())
            units, levels = np.unique(np.stack([unit[known], level[known]]), axis=1)
            between &= len(np.unique(units)) == len(units)
            for code, n in np.transpose(np.unique(levels, return_counts=True)).tolist():
                sizes[code] = max(n, sizes.get(code, 0))
    return dict(sorted(sizes.items())), between, missing
