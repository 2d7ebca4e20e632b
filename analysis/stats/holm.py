"""Holm's correction for a family of tests."""

from collections.abc import Sequence


def holm(ps: Sequence[float | None]) -> list[float | None]:
    """The adjusted p values, in the same order. A test that was not made does not count."""
    made = sorted((p, place) for place, p in enumerate(ps) if p is not None)
    adjusted: list[float | None] = [None] * len(ps)
    floor = 0.0
    for rank, (p, place) in enumerate(made):
        floor = max(floor, min(1.0, p * (len(made) - rank)))
        adjusted[place] = floor
    return adjusted
