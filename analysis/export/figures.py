"""The paper's figures: as pages that work offline, and as SVG and PDF where there is a browser."""

import json
import shutil
import subprocess
import sys
from collections.abc import Sequence
from html import escape
from pathlib import Path
from tempfile import TemporaryDirectory

from plotly.offline import get_plotlyjs

from analysis.export import stills
from analysis.export.folder import write_text
from analysis.figures.paper import PaperFigure

START_SECONDS = 60
SECONDS_A_FIGURE = 10

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>{title}</title>
<style>body {{ font: 15px/1.5 sans-serif; width: 900px; margin: 2em auto }}
figure {{ margin: 0 0 3em }}</style>
<script src="plotly.min.js"></script>
{body}
</html>
"""


def write_pages(folder: Path, figures: Sequence[PaperFigure]) -> None:
    """A page for each figure, and one with them all."""
    drawn = {figure.name: _html(figure) for figure in figures}
    for figure in figures:
        page = _PAGE.format(title=escape(figure.title), body=drawn[figure.name])
        write_text(folder / f"{figure.name}.html", page)
    write_text(folder / "index.html", _PAGE.format(title="Figures", body="\n".join(drawn.values())))
    write_text(folder / "plotly.min.js", get_plotlyjs())


def write_stills(folder: Path, figures: Sequence[PaperFigure]) -> list[str]:
    """Returns a warning if some could not be drawn."""
    wanted = [f"{figure.name}.{form}" for figure in figures for form in stills.FORMATS]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        job = {figure.name: json.loads(figure.figure.to_json()) for figure in figures}
        write_text(Path(scratch, "job.json"), json.dumps(job))
        cause = _run(Path(scratch), START_SECONDS + SECONDS_A_FIGURE * len(figures))
        drawn = [name for name in wanted if Path(scratch, name).is_file()]
        for name in drawn:
            shutil.copyfile(Path(scratch, name), folder / name)
    if drawn == wanted:
        return []
    return [f"{'Some' if drawn else 'The'} figures are HTML only, with no SVG or PDF: {cause}."]


def _run(scratch: Path, seconds: float) -> str:
    """Runs the script, and says why it would have fallen short."""
    # -P keeps this package's modules from shadowing others. No pipes: a browser may hold them open.
    command = [sys.executable, "-P", stills.__file__, str(scratch / "job.json"), str(scratch)]
    quiet = subprocess.DEVNULL
    try:
        done = subprocess.run(command, stdin=quiet, stdout=quiet, stderr=quiet, timeout=seconds)
    except subprocess.TimeoutExpired:
        return f"the browser had not finished after {seconds:g} s"
    if done.returncode == stills.NO_BROWSER:
        return (
            "no browser was found. Install Chrome, Chromium or Edge, or set YOKED_CHROMIUM to one"
        )
    return "the browser failed. Set YOKED_CHROMIUM to the path of another"


def _html(figure: PaperFigure) -> str:
    plot = figure.figure.to_html(
        include_plotlyjs=False,
        full_html=False,
        div_id=figure.name,
        config={"displaylogo": False, "toImageButtonOptions": {"format": "svg"}},
    )
    return f"<figure>{plot}<figcaption>{escape(figure.caption)}</figcaption></figure>"
