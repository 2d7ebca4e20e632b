"""What a report holds. `yoked compare --json` prints these fields under these names.

They are plain data, and can be pickled. What cannot be computed is None, with a `note` beside it.
A field that is None as a whole does not apply to that measure, or was not asked for.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

from pydantic_core import from_json, to_json

from analysis.report.contrast_results import Breakdown, ContrastResult, Ranking
from analysis.stats.power import Pilot
from analysis.stats.reliability import Reliability
from analysis.stats.scores import Interval
from analysis.stats.standing import SingleCase, Superiority
from analysis.stats.survival import Curve, Rate

if TYPE_CHECKING:
    import pandas as pd

Verdict = Literal["higher", "lower", "equivalent", "unclear", "untested"]

PEOPLE = ("human", "simulated")
"""The kinds that can be on the people's side. A report never holds both."""


@dataclass(frozen=True)
class Quoted:
    """A group's mean against a published figure, which is taken as exact."""

    figure: float
    difference: float | None
    ci: Interval | None
    t: float | None
    df: float | None
    p: float | None
    note: str | None
    apa: str


@dataclass(frozen=True)
class AtPosition:
    """A group's mean on the items that its players met first, second and so on."""

    position: int
    players: int
    mean: float | None
    ci: Interval | None
    note: str | None


@dataclass(frozen=True)
class Survival:
    """The task's time to an event, such as trials to criterion."""

    label: str
    curve: Curve
    censored: Rate
    """How often the event never came."""


@dataclass(frozen=True)
class Group:
    """All the people, or all the runs of one model or baseline."""

    name: str
    kind: str
    players: int
    items: int
    mean: float | None
    ci: Interval | None
    note: str | None
    quoted: Quoted | None = None
    by_position: tuple[AtPosition, ...] = ()
    survival: Survival | None = None
    remarks: tuple[str, ...] = ()
    """What `note` says, one thing at a time."""
    learned: float | None = None
    """For a measure that needs it: the share of items whose first rule the group learned."""
    unrestricted_mean: float | None = None
    """For a measure of those items alone: the same over all items, learned or not."""


@dataclass(frozen=True)
class Equivalence:
    """Two one-sided tests against the study's margin."""

    margin: float
    ci: Interval | None
    """At level 1 - 2 alpha, so it lies within the margin just when `equivalent`."""
    p: float | None
    equivalent: bool | None
    note: str | None


@dataclass(frozen=True)
class IfReadable:
    """How far a difference could move, had the unreadable replies been readable."""

    model_scores: int
    human_scores: int
    """How many of the compared scores rest on an unreadable reply, as does `model_scores`."""
    lowest: float
    highest: float
    could_turn: bool
    """Whether either end has another sign or another verdict."""


@dataclass(frozen=True)
class Comparison:
    """A model or baseline less the people, on the items that both answered."""

    model: str
    kind: str
    difference: float | None
    ci: Interval | None
    p: float | None
    p_holm: float | None
    family_size: int
    """How many tests `p_holm` allows for."""
    se: float | None
    t: float | None
    df: float | None
    runs: int
    people: int
    items: int
    model_mean: float | None
    human_mean: float | None
    verdict: Verdict
    """`higher` or `lower` where `p_holm` is below alpha."""
    note: str | None
    caution: str | None
    """Set where a test rests on few people, few items or identical runs, or where the result
    could turn on unreadable replies."""
    equivalence: Equivalence | None
    apa: str = ""
    plain: str = ""
    superiority: Superiority | None = None
    single_case: SingleCase | None = None
    pilot: Pilot | None = None
    """What these data suggest for a power simulation."""
    if_readable: IfReadable | None = None
    """For main and primary measures, where a compared score rests on an unreadable reply."""
    remarks: tuple[str, ...] = ()
    """What `note` and `caution` say, one thing at a time."""
    model_learned: float | None = None
    human_learned: float | None = None
    """Each side's `Group.learned`."""
    shortcut: bool = False
    """Whether a good score here would show no ability: the player is a shortcut baseline, or
    learned the first rule on at most half of its items."""


@dataclass(frozen=True)
class Repeat:
    """The main result again, on another selection of the scores."""

    selection: str
    groups: tuple[Group, ...]
    comparisons: tuple[Comparison, ...]


@dataclass(frozen=True)
class ErrorConsistency:
    """Mean kappa over pairs, on the task's right and wrong decisions."""

    human_human: float | None
    human_model: Mapping[str, float | None]
    human_pairs: int
    model_pairs: Mapping[str, int]
    note: str | None


@dataclass(frozen=True)
class Flagged:
    """How many of a group's sessions the exclusion rules flag. One may have several reasons."""

    group: str
    kind: str
    players: int
    flagged: int
    reasons: Mapping[str, int]


@dataclass(frozen=True)
class Unreadable:
    """How many of a group's replies to a task's items could not be read, in one condition."""

    group: str
    kind: str
    task: str
    title: str
    condition: str
    replies: int
    unreadable: int
    rate: float
    notable: bool
    """Whether the rate is high enough for a warning."""
    follow_ups: int = 0
    """How many of the unreadable replies came after a readable answer, and so changed no mark."""


@dataclass(frozen=True)
class MeasureResult:
    """One measure, for a task or one of its facets, in one condition."""

    task: str
    """As in `task` or `task/facet`."""
    measure: str
    condition: str
    task_name: str
    facet: str
    """Empty for the whole task."""
    title: str
    label: str
    better: Literal["higher", "lower"] | None
    bounds: tuple[float | None, float | None]
    main: bool
    """Whether this is the task's main measure."""
    primary: bool
    """Whether it is in the study's family of primary tests. All else is exploratory."""
    reference: float | None
    """The published human figure, which is quoted and not measured."""
    groups: tuple[Group, ...]
    """People first, then models and baselines by name."""
    comparisons: tuple[Comparison, ...]
    exclusions: tuple[Flagged, ...]
    note: str | None
    error_consistency: ErrorConsistency | None = None
    reliability: Reliability | None = None
    """The people's."""
    other_exclusions: Repeat | None = None
    """Without flagged players if the main result keeps them, and with them if it does not."""
    first_item: Repeat | None = None
    facet_label: str = ""
    """The label of the task's `facet`."""
    needs_learning: bool = False

    @property
    def key(self) -> str:
        """How a study file names this measure."""
        return f"{self.task}:{self.measure}"

    @property
    def standing(self) -> str:
        return "primary" if self.primary else "exploratory"

    def __repr__(self) -> str:
        """Its sentences, since all its fields would fill a notebook's page."""
        where = f", condition {self.condition}" if self.condition else ""
        said = [self.note, *(found.apa for found in self.comparisons)]
        return "\n".join(filter(None, [f"{self.key} ({self.standing}{where})", *said]))


@dataclass(frozen=True, repr=False)
class Report:
    source: str
    """The study's label, or the table's file name."""
    simulated: bool
    """Whether simulated people stand in for people. Every page, figure and export must say so."""
    alpha: float
    """Intervals are at level 1 - alpha."""
    primary: tuple[str, ...]
    exclusions_applied: bool
    """Whether the main results leave flagged players out."""
    exclusions: tuple[Flagged, ...]
    withdrawn: int
    notes: tuple[str, ...]
    """What a reader of any result here needs to be told."""
    measures: tuple[MeasureResult, ...]
    unreadable: tuple[Unreadable, ...] = ()
    """Empty for a table of scores, which has no replies."""
    pilots: bool = False
    """Whether the people are the study's pilots, which happens only on request."""
    contrasts: tuple[ContrastResult, ...] = ()
    breakdowns: tuple[Breakdown, ...] = ()
    rankings: tuple[Ranking, ...] = ()

    def find(self, key: str, condition: str = "") -> MeasureResult | None:
        return next((m for m in self.measures if (m.key, m.condition) == (key, condition)), None)

    def json_bytes(self) -> bytes:
        return to_json(self, indent=2, ensure_ascii=True, inf_nan_mode="null")

    def to_json(self) -> str:
        return self.json_bytes().decode()

    def to_dict(self) -> dict[str, Any]:
        """What `yoked compare --json` prints."""
        return dict(from_json(self.to_json()))

    # These import late, because the modules that put a report into words import this one.

    def to_frames(self) -> "dict[str, pd.DataFrame]":
        """The tables of the paper pack's results folder, by name."""
        from analysis.export.results import result_frames

        return result_frames(self)

    def __repr__(self) -> str:
        from analysis.documents import summary, text

        return text.render(summary.notebook_document(self, others=False)).rstrip()

    def _repr_html_(self) -> str:
        from analysis.documents import html, summary

        return html.embedded(summary.notebook_document(self, others=True))
