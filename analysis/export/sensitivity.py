"""The smallest difference that a test could detect. It rests on the test's standard error and never
on the observed difference, whose power would only restate its p."""

import math
from collections.abc import Iterator

import scipy

from analysis.documents.results import in_words
from analysis.opened import OpenedStudy
from analysis.report.contrast_results import ContrastResult
from analysis.report.results import Comparison
from analysis.report.sentences import listed, number

POWER = 0.8


def detectable(test: Comparison | ContrastResult, alpha: float) -> float | None:
    """The true difference at which the test has `POWER`, at the strictest of Holm's levels."""
    if not (test.se and test.df and test.family_size):
        return None
    critical = scipy.special.stdtrit(test.df, 1 - alpha / test.family_size / 2)
    size = float(scipy.special.nctdtrinc(test.df, 1 - POWER, critical)) * test.se
    return size if math.isfinite(size) else None


def sensitivity(opened: OpenedStudy) -> Iterator[str]:
    """A sentence for each primary measure that has a test."""
    for result in (result for result in opened.report.measures if result.primary):
        if sizes := [
            f"{number(size)} for {found.model}"
            for found in result.comparisons
            if found.kind == "model" and (size := detectable(found, opened.report.alpha))
        ]:
            yield f"On {in_words(result)}, the smallest detectable difference was {listed(sizes)}."
