"""Response tables: a row for each response."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from statistics import median
from typing import get_args

from experiment.errors import Refusal, suggest
from experiment.files.cells import unescape_cell
from experiment.files.nuls import restore_nuls
from experiment.files.tables import TableRow, read_table
from experiment.importers.batch import Batch, Given, ItemKey, Options, Run, Who
from experiment.importers.catalogue import Catalogue
from experiment.store.sessions import Kind
from experiment.tasks import REGISTRY

TABLE = "response table"
REQUIRED = ("player", "kind", "item", "trial", "response")
OPTIONAL = ("run", "rt_ms", "task", "condition", "list", "position", "interrupted")
SETTABLE = ("player", "kind", "item", "trial", "run", "task", "condition", "list")
KINDS: tuple[Kind, ...] = get_args(Kind)

_OTHER_NAMES = "Name a column with --map player=subject, or give a value with --set kind=human."
_LEAST_MILLISECONDS = 50


def check_options(options: Options) -> None:
    for name, theirs in options.columns.items():
        if name not in (known := (*REQUIRED, *OPTIONAL)):
            raise Refusal(f"--map: there is no column {name!r}. {suggest(name, known)}")
        if name in REQUIRED and not theirs:
            raise Refusal(f"--map: `{name}` is needed. Name the column that holds it.")
    for name, value in options.constants.items():
        if name not in SETTABLE:
            raise Refusal(f"--set: {name!r} cannot be set. {suggest(name, SETTABLE)}")
        if name in options.columns:
            raise Refusal(f"`{name}` is given both a column and a value. Choose one.")
        if name in ("trial", "run", "list") and not (value.isdecimal() and len(value) < 10):
            raise Refusal(f"--set: {name} must be a whole number, not {value[:40]!r}.")


class Cells:
    """A row's cells, free of spreadsheet escaping, with the user's constants among them."""

    __slots__ = ("_constants", "row")

    def __init__(self, row: TableRow, constants: Mapping[str, str]) -> None:
        self.row, self._constants = row, constants

    def text(self, name: str) -> str:
        return self._constants.get(name) or _raw(self.row.text(name))

    def count(self, name: str, least: int) -> int | None:
        value = int(self._constants[name]) if name in self._constants else self.row.integer(name)
        if value is not None and value < least:
            raise self.row.refusal(f"{name} is {value}, but counts from {least}.")
        return value

    def who(self) -> Who:
        player, kind, run = self.text("player"), self.text("kind").casefold(), self.count("run", 0)
        if not (player and kind):
            empty = "kind" if player else "player"
            raise self.row.refusal(f"{empty} is empty. Fill it in on every row.")
        if kind not in KINDS:
            raise self.row.refusal(f"kind {kind[:60]!r} is not known. {suggest(kind, KINDS)}")
        return Who(kind, player, 1 if run is None else run)

    def run(self, batch: Batch, where: str) -> Run:
        """The row's run, which learns the row's condition and list."""
        run = batch.run(self.who(), where)
        run.state("condition", self.text("condition"), where)
        # Another program's lists may have names, and are then none of ours.
        dealt = self.text("list").removesuffix(".0")
        run.state("list", int(dealt) if dealt.isdecimal() and len(dealt) < 10 else None, where)
        return run


def read_responses(
    path: Path, options: Options, catalogue: Catalogue, batch: Batch, form: str = TABLE
) -> None:
    constants = options.constants
    unread = {*constants, *(name for name, theirs in options.columns.items() if not theirs)}
    table = read_table(
        path,
        [name for name in REQUIRED if name not in unread],
        [name for name in (*OPTIONAL, "input") if name not in unread],
        {name: theirs for name, theirs in options.columns.items() if theirs},
        _OTHER_NAMES if form == TABLE else "",
    )
    kept = list(_with_items((Cells(row, constants) for row in table.rows), options, batch))
    if not kept and form == TABLE:
        raise Refusal(f"{path}: it holds no responses.")
    if "rt" in table.headers and "rt_ms" not in (*table.columns, *options.columns):
        batch.note("The column `rt` is not read. If it holds milliseconds, map it: rt_ms=rt.")
    if options.renumber:
        kept.sort(key=_trial)
    keys: dict[tuple[str, str], ItemKey] = {}
    counted: dict[tuple[Who, ItemKey], int] = {}
    times: list[float] = []
    for cells in kept:
        where, named = cells.row.where, (cells.text("item"), cells.text("task"))
        run = cells.run(batch, where)
        run.files[path.name] = form
        key = keys.get(named) or keys.setdefault(named, _item(cells, catalogue))
        counted[run.who, key] = counted.get((run.who, key), 0) + 1
        trial = counted[run.who, key] if options.renumber else _numbered(cells)
        batch.add(run, key, trial, given := _given(cells.row, where, form))
        if run.who.kind == "human" and given.rt_ms is not None:
            times.append(given.rt_ms)
        if (position := cells.count("position", 0)) is not None:
            run.positions[key] = min(position, run.positions.get(key, position))
    if times and form == TABLE and median(times) < _LEAST_MILLISECONDS:
        batch.note(
            f"Most of the people's times are under {_LEAST_MILLISECONDS} ms. If they are seconds, "
            "as PsychoPy's are, multiply them by 1,000: rt_ms is in milliseconds."
        )


def _with_items(rows: Iterator[Cells], options: Options, batch: Batch) -> Iterator[Cells]:
    """Leaves out rows such as jsPsych writes for instructions and pauses."""
    for cells in rows:
        if cells.text("item"):
            yield cells
        elif options.renumber or not cells.row.text("trial"):
            batch.skip(cells.row.where, "it names no item")
        else:
            raise cells.row.refusal(
                "item is empty. Fill it in, or remove the row. If `trial` counts over the whole "
                "session, as in jsPsych, give --renumber, which skips such rows."
            )


def _item(cells: Cells, catalogue: Catalogue) -> ItemKey:
    # jsPsych's users often have a `task` column of their own, which says nothing about ours.
    said = cells.text("task").casefold().partition("/")[0]
    item, task = cells.text("item"), said if said in REGISTRY else None
    found = catalogue.named(item, task)
    if not found:
        raise cells.row.refusal(catalogue.unknown(item, task))
    if len(found) > 1:
        tasks = " and ".join(key.task for key in found)
        raise cells.row.refusal(f"{tasks} both have an item {item!r}. Add a `task` column.")
    return found[0]


def _trial(cells: Cells) -> int:
    if (trial := cells.count("trial", 0)) is None:
        raise cells.row.refusal("trial is empty. Number each item's trials from 1.")
    return trial


def _numbered(cells: Cells) -> int:
    if (trial := _trial(cells)) == 0:
        raise cells.row.refusal("trial is 0, but counts from 1. Correct it, or give --renumber.")
    return trial


def _raw(cell: str) -> str:
    return restore_nuls(unescape_cell(cell))


def _given(row: TableRow, where: str, form: str) -> Given:
    rt_ms = row.number("rt_ms")
    if rt_ms is not None and rt_ms < 0:
        raise row.refusal(f"rt_ms is {rt_ms:g}. If the time is missing, leave the cell empty.")
    made = row.text("input") if form != TABLE else ""  # In other tables it may hold a prompt.
    return Given(where, _raw(row["response"]), rt_ms, bool(row.number("interrupted")), made or None)
