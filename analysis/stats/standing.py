"""Where a model stands among people: on an item, and as if it were one more participant."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import scipy
from numpy.typing import NDArray

from analysis.stats.scores import DUST, Floats, Scores, on_shared_items, starts


@dataclass(frozen=True)
class Superiority:
    """A random person against a random run, on a random item that both sides answered."""

    person_wins: float | None = None
    tie: float | None = None
    probability: float | None = None
    """The chance that the person wins, with a tie counted as half."""
    note: str | None = None


@dataclass(frozen=True)
class SingleCase:
    """The model as one more participant."""

    percentile: float | None = None
    """The percentage of people with a lower score, ties counted as half."""
    t: float | None = None
    """Crawford and Howell's t."""
    df: int | None = None
    p: float | None = None
    note: str | None = None


def superiority(model: Scores, people: Scores, *, lower_wins: bool = False) -> Superiority:
    model, people = on_shared_items(model, people)
    if not model.players:
        return Superiority(note="The two sides have no item in common.")
    runs, persons = _keys(model), _keys(people)
    first = starts(people.per_item)[model.item_index]
    lower = persons.searchsorted(runs, side="left") - first
    equal = persons.searchsorted(runs, side="right") - first - lower
    wins = lower if lower_wins else people.per_item[model.item_index] - lower - equal
    counts = np.add.reduceat([wins, equal], starts(model.per_item), axis=1)
    win, tie = (counts / (model.per_item * people.per_item)).mean(axis=1).tolist()
    return Superiority(win, tie, win + tie / 2)


@lru_cache(maxsize=2)
def _keys(side: Scores) -> NDArray[Any]:
    """Complex numbers sort by their real part first, so one search serves for all the items."""
    return side.item_index + 1j * side.value


def single_case(model: Scores, people: Scores) -> SingleCase:
    """Everybody is scored against the people's mean on each item, so an easy list is no advantage.

    Where all had the same items, this is the usual test on each person's mean.
    """
    model, people = on_shared_items(model, people.shared)
    n = people.players
    if n < 2:
        return SingleCase(note="This needs an item that the model and two people answered.")
    case = float((model.means - people.means).mean())
    persons, spread = _standings(people)
    dust = DUST * max(model.scale, people.scale)
    percentile = float(50 * ((persons < case - dust).sum() + (persons <= case + dust).sum()) / n)
    if spread <= dust:
        return SingleCase(percentile, note="The people's scores do not vary, so there is no test.")
    t = float(case / (spread * np.sqrt((n + 1) / n)))
    return SingleCase(percentile, t, n - 1, float(2 * scipy.special.stdtr(n - 1, -abs(t))))


@lru_cache(maxsize=1)
def _standings(people: Scores) -> tuple[Floats, float]:
    """Each person's score and their spread, which are the same for one model after another."""
    totals, n = people.player_sums(people.residuals(people.value)), people.players
    persons = np.sort(totals / people.per_player) * np.sqrt((n - 1) / n)
    return persons, float(persons.std(ddof=1))
