"""Eleusis's own view. Its replay is in `pairs`."""

from pathlib import Path

from analysis.dashboard import tables
from analysis.dashboard.blocks import Block
from analysis.dashboard.lens import Lens
from analysis.dashboard.task import across_facets
from analysis.figures.selection import Filter


def families(path: Path, study_id: int, chosen: Filter) -> list[Block]:
    lens = Lens(path, study_id, chosen)
    skill = across_facets(lens, "eleusis", "skill", "Prediction skill by rule family")
    return [*skill, tables.flagged_in_brief(lens)]
