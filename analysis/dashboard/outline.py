"""What a page asks first: how fresh the data are, and what there is to choose from."""

from dataclasses import dataclass, field

from analysis.opened import OpenedStudy
from analysis.released import also_by_path
from analysis.report.results import PEOPLE
from experiment.store.changes import Stamp, stamp
from experiment.words import counted

_DIFFICULTIES = ("easy", "medium", "hard")


@dataclass(frozen=True)
class Outline:
    stamp: Stamp | None
    taken: str
    behind: bool
    """Always false: a page no longer waits before it shows new responses."""
    simulated: bool
    head_count: str
    conditions: tuple[str, ...]
    tasks: tuple[str, ...]
    """Those in which somebody has finished an item."""
    difficulties: tuple[str, ...]
    models: dict[str, str]
    """Each model's label, by its group's name."""
    has_baselines: bool
    facets: dict[str, list[str]] = field(default_factory=dict)
    """Those of each of the `tasks` in which somebody has finished one."""
    moved: list[str] = field(default_factory=list)
    """What a changed scorer has moved lately."""


@also_by_path
def outline(opened: OpenedStudy, force: bool = False) -> Outline:
    """Brings the study up to date, which `force` once asked for."""
    first = opened.stamp is None
    opened.refresh()
    if first:
        opened.update_scores()
    players, items, study = opened.players, opened.dataset.items, opened.study
    items = items[items["finished"] & items["session"].isin(players["session"])]
    models = sorted(set(players.loc[players["kind"] == "model", "group"]))
    baselines = players.loc[players["kind"] == "baseline", "group"].nunique()
    people = players.loc[players["kind"].isin(PEOPLE), "player"].nunique()
    made_up = "simulated " if opened.looks.simulated else ""
    counts = [
        counted(people, "pilot")
        if opened.pilots
        else counted(people, f"{made_up}person", f"{made_up}people"),
        counted(len(models), "model"),
        counted(baselines, "baseline"),
    ]
    present = {name: set(items[name].unique()) for name in ("condition", "task", "difficulty")}
    conditions = dict.fromkeys([*study.conditions, *sorted(present["condition"])])
    return Outline(
        stamp=opened.stamp,
        taken=f"{opened.checked:%H:%M:%S %Z}",
        behind=False,
        moved=opened.moved,
        simulated=opened.looks.simulated,
        head_count=", ".join(counts),
        conditions=tuple(name for name in conditions if name or name in present["condition"]),
        tasks=tuple(name for name in study.task_names if name in present["task"]),
        facets={str(task): sorted(set(own)) for task, own in items.groupby("task")["facet"]},
        difficulties=tuple(name for name in _DIFFICULTIES if name in present["difficulty"]),
        models={name: opened.looks.label(name) for name in models},
        has_baselines=baselines > 0,
    )


def has_changed(opened: OpenedStudy, since: Stamp | None) -> bool:
    with opened.reading() as db:
        return stamp(db, opened.id, pilots=opened.pilots) != since
