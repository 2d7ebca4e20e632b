"""Each reply beside how it was read."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from analysis.dashboard import tables
from analysis.dataset import Played, items_played
from analysis.documents.blocks import Block, Cell, Folded, Heading, Line, Note, Table, Text
from analysis.figures.selection import Filter, Selection
from analysis.opened import OpenedStudy
from analysis.released import also_by_path
from analysis.report.score_set import Side
from analysis.views.records import asked
from experiment.session import condition_of
from experiment.store.sessions import find_sessions
from experiment.tasks.base import AnyTask

PER_PAGE = 25
GLIMPSE, LONGEST = 300, 20_000
"""How many characters of a text show at once, and how many when it is unfolded."""


@dataclass(frozen=True)
class Wanted:
    """An empty choice keeps everything."""

    condition: str = ""
    group: str = ""
    session: int = 0
    task: str = ""
    unreadable_only: bool = False

    @property
    def column(self) -> str:
        """The column of the items that counts these replies."""
        return "n_unreadable" if self.unreadable_only else "n_replies"


@dataclass(frozen=True)
class Offer:
    groups: dict[str, str]
    """Labels by name, with the models first."""
    sessions: dict[str, dict[int, str]]
    """Each group's people or runs."""
    tasks: list[str]


@also_by_path
def offer(opened: OpenedStudy, condition: str) -> Offer:
    """What there is to choose from. Unlike other pages, this one has unfinished items too."""
    looks, items = opened.looks, _items(opened, Wanted(condition))
    groups: dict[str, str] = {}
    sessions: dict[str, dict[int, str]] = {}
    for group, session, who in items[["group", "session", "who"]].drop_duplicates().to_numpy():
        groups[group] = looks.label(group)
        sessions.setdefault(group, {})[session] = who
    return Offer(groups, sessions, list(items["task"].unique()))


def _items(opened: OpenedStudy, wanted: Wanted) -> pd.DataFrame:
    """A row for each item that holds a wanted reply, in the order of the list."""
    players = opened.players[opened.players["condition"] == wanted.condition]
    sides = zip(players["group"], players["kind"], strict=True)
    order = [(kind != "model", Side(group, kind).rank) for group, kind in sides]
    players = players.iloc[sorted(range(len(order)), key=order.__getitem__)]
    items = players[["session", "group", "who"]].merge(opened.dataset.items, on="session")
    keep = items[wanted.column] > 0
    for column in ("group", "session", "task"):
        if value := getattr(wanted, column):
            keep &= items[column] == value
    return items[keep]


@also_by_path
def count(opened: OpenedStudy, wanted: Wanted) -> int:
    return int(_items(opened, wanted)[wanted.column].sum())


@also_by_path
def rates(opened: OpenedStudy, condition: str) -> list[Block]:
    selection = Selection(opened, Filter(condition))
    return list(tables.unreadable_table(selection, selection.unreadable()))


@also_by_path
def replies(opened: OpenedStudy, wanted: Wanted, page: int = 0) -> list[Block]:
    """Only the sessions on this page are read and scored."""
    items = _items(opened, wanted)
    if items.empty:
        return [Note("No reply fits this choice.")]
    ends, first = items[wanted.column].cumsum(), page * PER_PAGE
    begins = ends - items[wanted.column]
    on_page = (ends > first) & (begins < first + PER_PAGE)
    lines = []
    for row in items.assign(begins=begins)[on_page].to_dict("records"):
        for task, played in _played(opened, row["session"], (row["task"], row["item"])):
            # A run under way may have gone on since the counts were taken.
            trials = enumerate(played.score.trials[: row["n_replies"]])
            steps = [n for n, t in trials if t.reading is None or not wanted.unreadable_only]
            skipped = first - row["begins"]
            for step in steps[max(skipped, 0) : skipped + PER_PAGE]:
                lines.append(_line(row["who"], task, played, step))
    total = int(ends.iloc[-1])
    return [
        Heading(f"Replies {first + 1:,} to {min(first + PER_PAGE, total):,} of {total:,}"),
        Table(["Player and trial", "Reply", "Read as"], lines, numbers=False),
    ]


def _played(
    opened: OpenedStudy, session_id: int, item: tuple[str, str]
) -> Iterator[tuple[AnyTask, Played]]:
    """Nothing, if the player has withdrawn meanwhile."""
    study = opened.study
    with opened.reading() as db:
        for session in find_sessions(db, "id = ?", session_id):
            for played in items_played(db, study, session):
                if (played.task, played.item.id) == item:
                    yield study.task(played.task, condition_of(study, session)), played


def _line(who: str, task: AnyTask, played: Played, step: int) -> Line:
    texts, trial = [given.response for given in played.responses], played.score.trials[step]
    put = asked(task, played.item, texts[:step])
    place = Cell(
        who,
        f"{task.title}, {played.item.id}, trial {step + 1}",
        more=Folded("What was asked", [Text(_cut(put), "verbatim")]) if put else None,
    )
    if trial.reading is None:
        read = Cell("unreadable", right=False)
    else:
        read = Cell(_cut(trial.reading, GLIMPSE), right=trial.correct)
    return Line([place, _reply(str(texts[step])), read])


def _reply(text: str) -> Cell:
    """A long reply shows its end, which is where an answer usually is."""
    if not text.strip():
        return Cell("", "(empty)")
    if len(text) <= GLIMPSE:
        return Cell("", raw=text)
    whole = Folded(f"From its start ({len(text):,} characters)", [Text(_cut(text), "verbatim")])
    return Cell("", raw=f"…{text.rstrip()[-GLIMPSE:]}", more=whole)


def _cut(text: str, most: int = LONGEST) -> str:
    if len(text) <= most:
        return text
    gap = f"[… {len(text) - most:,} more characters are in the export …]"
    return f"{text[: most // 2]}\n{gap}\n{text[-most // 2 :]}"
