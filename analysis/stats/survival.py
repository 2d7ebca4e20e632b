"""For a count that can end in "never": survival curves, and how often it does."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import ArrayLike

from analysis.stats.clustered import mean
from analysis.stats.scores import DUST, Interval, Scores


@dataclass(frozen=True)
class Curve:
    """A Kaplan-Meier curve, with a step at each time that occurs."""

    times: tuple[float, ...] = ()
    surviving: tuple[float, ...] = ()
    """The weighted share still short of the event just after each time."""
    at_risk: tuple[int, ...] = ()
    """A plain count of scores, as `events` is."""
    events: tuple[int, ...] = ()
    median: float | None = None
    note: str | None = None


@dataclass(frozen=True)
class Rate:
    rate: float | None = None
    ci: Interval | None = None
    note: str | None = None


def kaplan_meier(time: ArrayLike, censored: ArrayLike, weights: ArrayLike = 1) -> Curve:
    """A censored case is still at risk at its own time. A pair with a missing half is left out."""
    when, cut, weight = np.broadcast_arrays(
        *(np.asarray(values, dtype=float) for values in (time, censored, weights))
    )
    known = np.flatnonzero(np.isfinite(when) & np.isfinite(cut))
    if not len(known):
        return Curve(note="There are no scores.")
    # Sorted, so that the order of the players cannot change the rounding.
    known = known[np.argsort(weight[known])]
    times, step, leaving = np.unique(when[known], return_inverse=True, return_counts=True)
    reached, weight = cut[known] == 0, weight[known]
    events = np.bincount(step[reached], minlength=len(times))
    at_risk = np.cumsum(leaving[::-1])[::-1]
    weight_at_risk = np.cumsum(np.bincount(step, weight)[::-1])[::-1]
    surviving = np.cumprod(1 - np.bincount(step, weight * reached) / weight_at_risk)
    halved = times[surviving <= 0.5 + DUST]
    return Curve(
        tuple(times.tolist()),
        tuple(surviving.tolist()),
        tuple(at_risk.tolist()),
        tuple(events.tolist()),
        float(halved[0]) if len(halved) else None,
        None if len(halved) else "Fewer than half reached the criterion, so there is no median.",
    )


def rate(scores: Scores, level: float = 0.95) -> Rate:
    """The mean of 0 and 1 scores, with Korn and Graubard's interval.

    That is Clopper and Pearson's, on as many independent scores as the clustered variance is worth.
    It stays between 0 and 1, and keeps a width when the rate is at either end.
    """
    estimate = mean(scores)
    share = estimate.value
    if share is None or estimate.items < 2 or (scores.people and scores.players < 2):
        return Rate(share, note=estimate.note)
    tail = (1 - level) / 2
    if estimate.se is None or estimate.df is None:
        # Nothing shows how alike a player's scores are, so each player counts once.
        worth = float(scores.players if scores.players > 1 else estimate.items)
    else:
        worth = min(share * (1 - share) / estimate.se**2, len(scores.value))
        worth *= float(scipy.special.ndtri(tail) / scipy.special.stdtrit(estimate.df, tail)) ** 2
    hits, misses = worth * share, worth * (1 - share)
    low = float(scipy.special.betaincinv(hits, misses + 1, tail)) if hits > 0 else 0.0
    high = float(scipy.special.betaincinv(hits + 1, misses, 1 - tail)) if misses > 0 else 1.0
    return Rate(share, (low, high))
