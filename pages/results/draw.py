"""Puts the worker's blocks on the page."""

from collections.abc import Iterable
from pathlib import Path

import plotly.graph_objects as go
import streamlit as st

from analysis.dashboard.blocks import Beside, Block, Chart, Flat, Folded
from pages.results.markup import html

_STYLE = f"<style>{Path(__file__).with_name('results.css').read_text(encoding='utf-8')}</style>"
# Plotly's other buttons include one that sends the figure to its makers' site.
_TOOLS = {
    "modeBarButtons": [["toImage"]],
    "displaylogo": False,
    "toImageButtonOptions": {"format": "svg", "filename": "yoked-figure"},
}


def title(text: str) -> None:
    st.html(_STYLE)
    st.title(text, anchor=False)


def draw(blocks: Iterable[Block]) -> None:
    """Neighbouring text and tables go as one element, which is cheaper for the server."""
    waiting: list[Flat | Folded] = []
    for block in [*blocks, None]:
        if isinstance(block, Flat | Folded):
            waiting.append(block)
            continue
        if waiting:
            st.html(html(waiting))
            waiting.clear()
        if isinstance(block, Chart):
            # The worker has checked the figure. Checking it again would hold up participants.
            figure = go.Figure(block.spec, _validate=False)
            st.plotly_chart(figure, theme=None, config=_TOOLS, alt=block.alt, key=block.alt)
        elif isinstance(block, Beside):
            for column, inside in zip(st.columns(2, gap="medium"), block.columns, strict=False):
                with column:
                    draw(inside)
