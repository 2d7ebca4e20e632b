"""How often the main comparison or a contrast would find a difference, by simulation."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

import numpy as np
import scipy

from analysis.stats.clustered import Block, Cell, difference, of_each_draw, on_common_items
from analysis.stats.scores import Floats, Scores, on_shared_items

SCORES_AT_ONCE = 500_000
LONE_RUNS = (
    "No two runs answered the same item, so the spreads between and within runs are unknown. "
    "They are given as 0: put in your own, or pilot more runs."
)


@dataclass(frozen=True)
class Assumptions:
    """In the measure's own units. How hard an item is for both sides cancels, so it is not here."""

    difference: float
    person_sd: float
    """How far people's true means differ."""
    person_noise_sd: float
    """How far a person's score on an item strays from what their mean and the item predict."""
    run_sd: float
    run_noise_sd: float
    item_sd: float
    """How far the true difference changes from item to item. More people cannot make up for it."""


@dataclass(frozen=True)
class Design:
    people: int
    runs: int
    items: int
    per_player: int
    """How many of the items each person or run gets."""


@dataclass(frozen=True)
class Shape:
    """Which test is planned for. The default is a model against people."""

    people: tuple[bool, ...] = (False, True)
    """For each group, whether it is the people. The second is taken from the first."""
    levels: Literal["players", "items"] | None = None
    """What two levels differ in. The design's count of these is then that of each level."""
    slope_sd: float = 0.0
    """How far the effect differs from player to player, where each player meets both levels."""


COMPARISON = Shape()


@dataclass(frozen=True)
class Pilot:
    assumptions: Assumptions | None = None
    note: str | None = None


@dataclass(frozen=True)
class Power:
    design: Design
    power: float | None = None
    se: float | None = None
    """The simulation's own standard error."""
    note: str | None = None


def from_pilot(model: Scores, people: Scores) -> Pilot:
    """Estimate the assumptions by the method of moments."""
    estimate = difference(model, people)
    if estimate.value is None or estimate.se is None:
        return Pilot(note=estimate.note)
    model, people = on_shared_items(model, people)
    if people.per_item.max() < 2:
        return Pilot(note="No two people answered the same item, so their spread is unknown.")
    (run, run_noise), (person, person_noise) = _variances(model), _variances(people)
    by_item = model.means - people.means
    sampling = _sampling(model, run, run_noise) + _sampling(people, person, person_noise)
    item = max(float(by_item.var(ddof=1)) - sampling, 0)
    spreads = np.sqrt([person, person_noise, run, run_noise, item]).tolist()
    note = None if model.per_item.max() > 1 else LONE_RUNS
    return Pilot(Assumptions(estimate.value, *spreads), note)


def _variances(scores: Scores) -> tuple[float, float]:
    """The variance between players, and that of the noise."""
    scores = scores.shared
    if not scores.players:
        return 0.0, 0.0
    residuals = scores.residuals(scores.value)
    squares = float((residuals**2).sum())
    products = float(np.sort(scores.player_sums(residuals) ** 2).sum()) - squares
    pairs = int((scores.per_player * (scores.per_player - 1)).sum())
    total = squares / len(residuals)
    player = min(max(products / pairs, 0), total) if pairs else 0.0
    return player, total - player


def _sampling(scores: Scores, player: float, noise: float) -> float:
    """The variance that item means would show anyway, from noise and from who got which item."""
    weights = 1 / scores.per_item[scores.item_index]
    items, alone = len(scores.items), float((1 / scores.per_item).sum())
    common = float(np.sort(scores.player_sums(weights) ** 2).sum()) / items
    return noise * alone / items + player * (alone - common) / (items - 1)


def power(
    assumed: Assumptions,
    design: Design,
    *,
    alpha: float = 0.05,
    simulations: int = 1000,
    seed: int = 0,
    shape: Shape = COMPARISON,
) -> Power:
    """The share of simulated studies, with normal scores, in which p is below alpha."""
    people, runs = any(shape.people), not all(shape.people)
    too_few = (people and design.people < 2) or (runs and design.runs < 1)
    if too_few or not 1 <= design.per_player <= design.items:
        note = "This needs two people, one run, and from one to all of the items for each player."
        return Power(design, note=note)
    if len(_blocks(design, shape)[0][0].scores.items) < 2:
        return Power(design, note="The two sides would share fewer than two items.")
    spreads = (assumed.person_sd, assumed.person_noise_sd)
    if not (assumed.item_sd or any(spreads if people else (assumed.run_sd, assumed.run_noise_sd))):
        who = "People" if people else "Runs"
        return Power(design, note=f"{who} or items must vary: set a spread above 0.")
    error, se, df = _simulated(replace(assumed, difference=0), design, shape, simulations, seed)
    t = np.abs(assumed.difference + error[se > 0]) / se[se > 0]
    found = int((2 * scipy.special.stdtr(df[se > 0], -t) < alpha).sum())
    share = found / simulations
    return Power(design, share, float(np.sqrt(share * (1 - share) / simulations)))


@lru_cache(maxsize=32)
def _simulated(
    assumed: Assumptions, design: Design, shape: Shape, simulations: int, seed: int
) -> Floats:
    """Each study's estimate, standard error and degrees of freedom. A true difference only shifts
    the estimates, so one set of studies serves for every size of it."""
    blocks = _blocks(design, shape)
    random = np.random.default_rng(seed)
    batch = max(1, SCORES_AT_ONCE // sum(len(c.scores.value) for own in blocks for c in own))
    found = []
    for done in range(0, simulations, batch):
        studies, means = min(batch, simulations - done), dict[Hashable, Floats]()
        drawn = [
            _draw(random, block, (studies, design.items), assumed, shape, means) for block in blocks
        ]
        found.append(of_each_draw(drawn))
    return np.concatenate(found, axis=1)


def power_curve(
    assumed: Assumptions,
    design: Design,
    people: Iterable[int],
    *,
    alpha: float = 0.05,
    shape: Shape = COMPARISON,
) -> tuple[Power, ...]:
    """The power of this design with each of these numbers of people, or of runs if the test has
    no people."""
    designs = (
        replace(design, people=n) if any(shape.people) else replace(design, runs=n) for n in people
    )
    return tuple(power(assumed, each, alpha=alpha, shape=shape) for each in designs)


def _blocks(design: Design, shape: Shape) -> list[Block]:
    """The layout of the test's cells, with no scores in them yet."""
    dealt = [_dealt(design, people=people) for people in shape.people]
    groups = on_common_items([Cell(1 - 2 * n, own, n) for n, own in enumerate(dealt)])
    if shape.levels == "players":
        return [[*groups, *(Cell(-weight, own, (n, "other")) for weight, own, n, _ in groups)]]
    if shape.levels == "items":
        others = [
            Cell(-weight, replace(own, item=own.item + design.items), n)
            for weight, own, n, _ in groups
        ]
        return [groups, others]
    return [groups]


def _dealt(design: Design, *, people: bool) -> Scores:
    """Windows on the items, evenly spaced round them, as a study deals its lists."""
    players = design.people if people else design.runs
    player = np.repeat(np.arange(players), design.per_player)
    place = np.tile(np.arange(design.per_player), players)
    item = (player * max(design.items, players) // players + place) % design.items
    return Scores.of(player, item, np.zeros(len(item)), people=people)


def _draw(
    random: np.random.Generator,
    block: Block,
    size: tuple[int, int],
    assumed: Assumptions,
    shape: Shape,
    means: dict[Hashable, Floats],
) -> Block:
    """`size` counts the studies and a level's items. `means` holds the true means of the players
    drawn so far, who may be in another block too."""
    studies, items = size
    true = assumed.item_sd * random.normal(size=size)
    cells: list[Cell] = []
    for cell in block:
        layout = cell.scores
        player_sd, noise_sd = assumed.run_sd, assumed.run_noise_sd
        if layout.people:
            player_sd, noise_sd = assumed.person_sd, assumed.person_noise_sd
        if cell.group not in means:
            means[cell.group] = player_sd * random.standard_normal((studies, layout.players))
        players = means[cell.group]
        if shape.levels == "items":
            players = players + shape.slope_sd / np.sqrt(2) * random.standard_normal(players.shape)
        scores = random.standard_normal((studies, len(layout.value)))
        scores *= noise_sd
        scores += players.take(layout.player_index, axis=1)
        if not cells:
            scores += true[:, layout.item % items]
        cells.append(cell._replace(drawn=scores))
    return cells
