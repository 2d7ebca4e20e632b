"""ESCAIP's own view."""

from pathlib import Path

from analysis.dashboard import tables
from analysis.dashboard.blocks import Block
from analysis.dashboard.lens import NOTHING, Lens
from analysis.dashboard.task import across_facets
from analysis.figures.selection import Filter


def lengths(path: Path, study_id: int, chosen: Filter) -> list[Block]:
    lens = Lens(path, study_id, chosen)
    if "escaip" not in lens.tasks:
        return [NOTHING]
    return [
        *across_facets(lens, "escaip", "correct", "Accuracy by length of composition"),
        *across_facets(lens, "escaip", "other_order", "Answers that fit the other order"),
        tables.flagged_in_brief(lens),
    ]
