"""Conditions, questions and properties of the items side by side, and the models in order."""

from analysis.dashboard import contrasts as views
from analysis.figures.selection import Filter
from pages.results import choices
from pages.results.draw import draw
from pages.results.frame import begin

ABOUT = "Does a condition matter, does it matter differently for a model, and do two models differ?"


def render() -> None:
    frame = begin("Contrasts", ABOUT)
    if frame.is_empty():
        return
    task = frame.task()
    with frame.bar:
        measure = frame.measure(task)
        by = choices.one("By", frame.read(views.choices, task), width=230)
        chosen = Filter(models=choices.some("Models", frame.outline.models, width=200))
    draw(frame.select(views.contrasts, chosen, f"{task}:{measure.name}", by))
