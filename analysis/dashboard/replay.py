"""One item, trial by trial, as a participant and a model run played it."""

from collections.abc import Sequence

from analysis.dashboard.pairs import PlayedItem, label
from analysis.dataset import items_played
from analysis.documents.blocks import Block, Folded, Heading, Line, Note, Table, Text
from analysis.figures.selection import Filter, Selection
from analysis.opened import OpenedStudy
from analysis.released import also_by_session
from analysis.views.base import views_of
from analysis.views.records import Record as PlayedRecord
from analysis.views.records import without_code
from experiment.session import condition_of
from experiment.store.sessions import find_sessions


def rewinds(selection: Selection, task: str) -> bool:
    with views_of(selection, task) as views:
        return views.rewinds


@also_by_session
def replay(
    opened: OpenedStudy, sessions: Sequence[int], chosen: PlayedItem, steps: int | None = None
) -> list[Block]:
    """`sessions` has the participant first. `steps` winds their records back."""
    study, records = opened.study, []
    blocks: list[Block] = []
    with opened.reading() as db:
        found = [find_sessions(db, "id = ?", session)[0] for session in sessions]
        for session in found:
            task = study.task(chosen.task, condition_of(study, session))
            for played in items_played(db, study, session):
                if (played.task, played.item.id) == (chosen.task, chosen.item):
                    records.append(PlayedRecord(label(session), session.kind, task, played, steps))
                    break
            else:
                blocks.append(Note(f"{label(session)} has not played this item."))
    if not records:
        return blocks
    with views_of(Selection(opened, Filter(condition_of(study, found[0]))), chosen.task) as views:
        blocks += [*without_code(views.task), *views.replay(records)]
        if opening := views.task.opening(records[0].item):
            shown = Text(opening.text, "verbatim")
            who = "Yoked shows" if any(s.imported for s in found) else "both read"
            blocks.append(Folded(f"What {who} before the first trial", [shown]))
    return [*blocks, Heading("Measures on this item"), _measures(records)]


def _measures(records: Sequence[PlayedRecord]) -> Table:
    def shown(record: PlayedRecord, name: str) -> str:
        measures = record.played.score.measures
        if measures is None:
            return "unfinished"
        return "n/a" if (value := measures.get(name)) is None else f"{value:z.3g}"

    lines = [
        Line([measure.label, *(shown(record, measure.name) for record in records)])
        for measure in records[0].task.measures
    ]
    return Table(["", *(record.player for record in records)], lines)
