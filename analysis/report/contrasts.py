"""One measure on one selection of scores: each group's mean, and each model against people."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf
from typing import NamedTuple

import numpy as np

from analysis.report import learning, sentences
from analysis.report.results import (
    AtPosition,
    Comparison,
    Equivalence,
    Group,
    IfReadable,
    Quoted,
    Survival,
    Verdict,
)
from analysis.report.scopes import Scope
from analysis.report.score_set import Side
from analysis.stats import clustered
from analysis.stats.clustered import Estimate
from analysis.stats.holm import holm
from analysis.stats.power import from_pilot
from analysis.stats.scores import Interval, Scores, on_shared_items
from analysis.stats.standing import single_case, superiority
from analysis.stats.survival import Curve, Rate, kaplan_meier, rate
from analysis.stats.thin import ENOUGH_RUNS
from experiment.tasks.base import Measure

NOBODY = Scores.of([], [], [], people=True)
# The smallest design in benchmarks/calibration.py.
ENOUGH_PEOPLE, ENOUGH_ITEMS = 8, 9


@dataclass(frozen=True)
class Adjusted:
    p: float | None
    family_size: int
    family: Sequence[float | None] = ()
    """Every p before the correction, with this test's at `place`."""
    place: int = 0

    def instead(self, p: float | None) -> float | None:
        """What the correction would have made of another p for this test. Where the family is
        not given, the most that it could have."""
        family = self.family or [1.0] * self.family_size
        return holm([p, *family[: self.place], *family[self.place + 1 :]])[0]


@dataclass(frozen=True, eq=False)
class Contrast:
    scope: Scope
    measure: Measure
    primary: bool = False
    selection: str = ""
    """Which scores these are, in words, unless they are the main result's."""

    @property
    def alpha(self) -> float:
        return self.scope.score_set.alpha

    @property
    def main(self) -> bool:
        return self.measure is self.scope.task.measures[0]

    @property
    def reference(self) -> float | None:
        return self.measure.references.get(self.scope.facet)

    @cached_property
    def scores(self) -> dict[Side, Scores]:
        return {side: self.scope.scores(side, self.measure.name) for side in self.scope.rows}

    @property
    def people(self) -> Scores:
        return NOBODY if self.scope.people is None else self.scores[self.scope.people]

    @cached_property
    def differences(self) -> dict[Side, Estimate]:
        models = (side for side in self.scores if not side.people)
        return {
            side: self._left_out(self.scope.people)
            or self._left_out(side)
            or clustered.difference(self.scores[side], self.people)
            for side in models
        }

    def _left_out(self, side: Side | None) -> Estimate | None:
        note = self.scope.left_out(side)
        return Estimate(None, note=note) if note else None

    def groups(self, *, in_depth: bool = False) -> tuple[Group, ...]:
        groups = {side: self._group(side) for side in self.scores}
        if not in_depth:
            return tuple(groups.values())
        return tuple(
            replace(group, by_position=self._by_position(side), survival=self._survival(side))
            for side, group in groups.items()
        )

    def comparisons(
        self, adjusted: "Adjustments", *, standing: bool = False, in_depth: bool = False
    ) -> tuple[Comparison, ...]:
        found = []
        for side in self.differences:
            comparison, runs = self._comparison(side, adjusted[self, side]), self.scores[side]
            lower_wins = self.measure.better == "lower"
            # Nobody has it yet, and `replace` would make each of thousands a second time.
            vars(comparison).update(
                apa=sentences.apa(comparison, self._wording),
                plain=sentences.plain(comparison, self._wording),
                superiority=superiority(runs, self.people, lower_wins=lower_wins)
                if standing
                else None,
                single_case=single_case(runs, self.people) if standing else None,
                pilot=from_pilot(runs, self.people) if in_depth else None,
            )
            found.append(comparison)
        return tuple(found)

    @cached_property
    def _wording(self) -> sentences.Wording:
        scope = self.scope
        condition = f"condition {scope.condition}" if scope.condition else ""
        items = f"{' and '.join(scope.difficulties)} items only" if scope.difficulties else ""
        where = [scope.task.title, scope.facet, condition, items, self.selection]
        return sentences.Wording(
            where=", ".join(filter(None, where)),
            measure=self.measure,
            simulated=scope.people is not None and scope.people.kind == "simulated",
            alpha=self.alpha,
            primary=self.primary,
            pilots=scope.score_set.pilots,
        )

    def _group(self, side: Side) -> Group:
        scores = self.scores[side]
        mean = self._left_out(side) or clustered.mean(scores)
        learned = learning.share_learned(self.scope, side, self.measure)
        remarks = _said(mean.note, _about_runs(side, scores))
        if learned == 0 and mean.value is None:
            remarks = (sentences.NEVER_LEARNED,)
        note = " ".join(remarks) or None
        interval = self._bounded(mean)
        group = Group(
            side.name,
            side.kind,
            scores.players,
            mean.items,
            mean.value,
            interval,
            note,
            remarks=remarks,
            learned=learned,
            unrestricted_mean=learning.mean_of(self.scope, side, self.measure.unrestricted),
        )
        if (figure := self.reference) is None:
            return group
        gap = mean if mean.value is None else replace(mean, value=mean.value - figure)
        interval = gap.interval(1 - self.alpha)
        quoted = Quoted(figure, gap.value, interval, gap.t(), gap.df, gap.p(), note, "")
        apa = sentences.against_quoted(group, quoted, self._wording)
        return replace(group, quoted=replace(quoted, apa=apa))

    def _bounded(self, mean: Estimate) -> Interval | None:
        return bounded(mean, self.alpha, self.measure)

    def _by_position(self, side: Side) -> tuple[AtPosition, ...]:
        if not self.scope.score_set.has_sessions:
            return ()
        alone = replace(self.scope, rows={side: self.scope.rows[side]})
        found = []
        for position in np.unique(alone.values(side, "position")).tolist():
            scores = alone.where("position", position).scores(side, self.measure.name)
            mean = clustered.mean(scores)
            found.append(
                AtPosition(position, scores.players, mean.value, self._bounded(mean), mean.note)
            )
        return tuple(found)

    def _survival(self, side: Side) -> Survival | None:
        scope = self.scope
        if scope.task.time_to_event is None:
            return None
        time, censored = scope.task.time_to_event
        label = next(measure.label for measure in scope.task.measures if measure.name == time)
        if note := scope.left_out(side):
            return Survival(label, Curve(note=note), Rate(note=note))
        # Weighted as the rate is, so that the curve ends where the rate says.
        weights = scope.weights(side, censored)
        return Survival(
            label,
            kaplan_meier(scope.values(side, time), scope.values(side, censored), weights),
            rate(scope.scores(side, censored), 1 - self.alpha),
        )

    def _comparison(self, side: Side, adjusted: Adjusted) -> Comparison:
        gap = self.differences[side]
        runs, people = on_shared_items(self.scores[side], self.people)
        verdict = self._verdict(gap, adjusted.p)
        if_readable = self._if_readable(side, adjusted, verdict)
        notes = _said(gap.note, _about_runs(side, runs))
        learned = learning.share_learned(self.scope, side, self.measure)
        if learned == 0 and not self.scores[side].players:
            notes = (sentences.NEVER_LEARNED,)
        doubt = learning.doubt(self.scope, side, self.measure)
        cautions = _said(
            doubt if self._flatters(gap, verdict) else None,
            sentences.could_turn(if_readable, side.kind),
            None if gap.se is None else _caution(side, runs, people),
        )
        return Comparison(
            model=side.name,
            kind=side.kind,
            difference=gap.value,
            ci=gap.interval(1 - self.alpha),
            p=gap.p(),
            p_holm=adjusted.p,
            family_size=adjusted.family_size,
            se=gap.se,
            t=gap.t(),
            df=gap.df,
            runs=runs.players,
            people=people.players,
            items=gap.items,
            model_mean=_mean(runs),
            human_mean=_mean(people),
            verdict=verdict,
            note=" ".join(notes) or None,
            caution=" ".join(cautions) or None,
            remarks=notes + cautions,
            equivalence=self._equivalence(gap),
            if_readable=if_readable,
            model_learned=learned,
            human_learned=learning.share_learned(self.scope, self.scope.people, self.measure),
            shortcut=doubt is not None,
        )

    def _flatters(self, gap: Estimate, verdict: Verdict) -> bool:
        """Whether the model seems to do at least as well as the people."""
        if gap.value is None:
            return False
        gain = -gap.value if self.measure.better == "lower" else gap.value
        return gain >= 0 or verdict in ("equivalent", "unclear")

    def _if_readable(self, side: Side, adjusted: Adjusted, verdict: Verdict) -> IfReadable | None:
        """Makes the comparison again with the doubtful scores at each extreme."""
        scope, name, observed = self.scope, self.measure.name, self.differences[side].value
        if observed is None or scope.people is None or not (self.main or self.primary):
            return None
        if not any(scope.values(who, "n_unreadable").any() for who in (side, scope.people)):
            return None
        shared = np.intersect1d(self.scores[side].items, self.people.items)
        of_model, of_people = (
            int(np.isin(scope.values(who, "item")[scope.unread(who, name)], shared).sum())
            for who in (side, scope.people)
        )
        if not (of_model or of_people):
            return None
        low, high = self._extremes
        gaps = [
            clustered.difference(scope.scores(side, name, a), scope.scores(scope.people, name, b))
            for a, b in ((low, high), (high, low))
        ]
        lowest, highest = (gap.value or 0.0 for gap in gaps)
        verdicts = {self._verdict(gap, adjusted.instead(gap.p())) for gap in gaps}
        turns = verdicts != {verdict} or bool(np.sign(lowest) != np.sign(highest))
        return IfReadable(of_model, of_people, lowest, highest, turns)

    @cached_property
    def _extremes(self) -> tuple[float | None, float | None]:
        """The least and the most that a score with an unreadable reply might have been, or None
        for the score as it stands. Such a reply counts as wrong, so a main measure can only gain.
        Where the scale has no end, the furthest score that anybody got stands for it."""
        seen = np.concatenate([scores.value for scores in self.scores.values()])
        low, high = self.measure.bounds
        low = float(seen.min()) if low is None else low
        high = float(seen.max()) if high is None else high
        better = self.measure.better if self.main else None
        return None if better == "higher" else low, None if better == "lower" else high

    def _equivalence(self, gap: Estimate) -> Equivalence | None:
        """A facet takes its task's margin, unless it has its own."""
        margins = self.scope.score_set.margins
        keys = [f"{name}:{self.measure.name}" for name in (self.scope.name, self.scope.task.name)]
        if (margin := margins.get(keys[0], margins.get(keys[1]))) is None:
            return None
        p = gap.p_equivalent(margin)
        within = None if p is None else p < self.alpha
        return Equivalence(margin, gap.interval(1 - 2 * self.alpha), p, within, gap.note)

    def _verdict(self, gap: Estimate, p: float | None) -> Verdict:
        if p is None or gap.value is None:
            return "untested"
        if p < self.alpha:
            return "higher" if gap.value > 0 else "lower"
        equivalence = self._equivalence(gap)
        return "equivalent" if equivalence and equivalence.equivalent else "unclear"


def bounded(mean: Estimate, alpha: float, measure: Measure) -> Interval | None:
    """A mean's interval, cut off where no score can lie."""
    if (interval := mean.interval(1 - alpha)) is None:
        return None
    least, most = measure.bounds
    least, most = -inf if least is None else least, inf if most is None else most
    low, high = (float(min(max(end, least), most)) for end in interval)
    return low, high


class Member(NamedTuple):
    """A test in a family that Holm's method corrects together."""

    family: Hashable
    test: Hashable
    p: float | None


Adjustments = Mapping[Hashable, Adjusted]


def primary_family(selection: str, kind: str = "model") -> Hashable:
    return selection, kind


def adjust(contrasts: Iterable[Contrast], others: Iterable[Member] = ()) -> Adjustments:
    """Holm's correction, with every model on every primary measure as one family.

    Each other measure is a family of its own. Baselines have their own families, so that running
    one more as a check cannot change a claim about a model.
    """
    families: dict[Hashable, list[Member]] = {}
    for member in (*_members(contrasts), *others):
        families.setdefault(member.family, []).append(member)
    adjusted: dict[Hashable, Adjusted] = {}
    for members in families.values():
        raw = [member.p for member in members]
        ps = holm(raw)
        size = len(ps) - ps.count(None)
        adjusted |= {each.test: Adjusted(ps[n], size, raw, n) for n, each in enumerate(members)}
    return adjusted


def _members(contrasts: Iterable[Contrast]) -> Iterator[Member]:
    for contrast in contrasts:
        for side, gap in contrast.differences.items():
            family = primary_family(contrast.selection, side.kind)
            if not contrast.primary:
                family = family, contrast.scope.name, contrast.measure.name
            yield Member(family, (contrast, side), gap.p())


def _mean(scores: Scores) -> float | None:
    return scores.mean if scores.players else None


def _about_runs(side: Side, scores: Scores) -> str | None:
    if side.people or not 0 < scores.players < ENOUGH_RUNS:
        return None
    runs = "that one run" if scores.players == 1 else f"those {scores.players} runs"
    return f"With fewer than {ENOUGH_RUNS} runs, this describes {runs} and not the {side.kind}."


def _caution(side: Side, runs: Scores, people: Scores) -> str | None:
    few = [f"{people.players} people"] if people.players < ENOUGH_PEOPLE else []
    few += [f"{len(people.items)} items"] if len(people.items) < ENOUGH_ITEMS else []
    if side.kind == "model" and runs.identical:
        few.append("one distinct score per item from all the runs")
    return f"With only {' and '.join(few)}, the interval may be too narrow." if few else None


def _said(*remarks: str | None) -> tuple[str, ...]:
    return tuple(filter(None, remarks))
