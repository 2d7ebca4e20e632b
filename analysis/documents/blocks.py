"""The pieces of a document, as plain data. Every medium shows their text as it stands."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Literal, Self

if TYPE_CHECKING:
    import plotly.graph_objects as go


@dataclass(frozen=True)
class Heading:
    text: str
    about: str = ""
    level: int = 2


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "quiet", "verbatim"] = "quiet"


@dataclass(frozen=True)
class Note:
    text: str
    tone: Literal["info", "warning"] = "info"


@dataclass(frozen=True)
class Finding:
    """A sentence beside the colour of the player that it is about."""

    text: str
    colour: str
    quiet: bool = False


@dataclass(frozen=True)
class Chart:
    spec: dict[str, Any]
    alt: str
    caption: str = ""
    image: str = ""
    """The path of a PDF of it, from the document's folder, for LaTeX to include."""

    @classmethod
    def of(cls, figure: "go.Figure", alt: str, caption: str = "") -> Self:
        return cls(figure.to_dict(), alt, caption)


@dataclass(frozen=True)
class Cell:
    text: str
    below: str = ""
    """Smaller, on a line of its own."""
    right: bool | None = None
    """Marks a response as right or wrong."""
    raw: str = ""
    """A reply just as it was sent."""
    more: "Folded | None" = None


@dataclass(frozen=True)
class Line:
    cells: Sequence[str | Cell]
    style: Literal["plain", "quiet", "section", "note"] = "plain"
    """A section's one cell spans the table, and so does each of a note's."""

    @property
    def texts(self) -> list[str]:
        cells = (Cell(cell) if isinstance(cell, str) else cell for cell in self.cells)
        return [f"{cell.text} ({cell.below})" if cell.below else cell.text for cell in cells]


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    lines: Sequence[Line]
    numbers: bool = True
    """Whether all columns but the first hold numbers."""
    title: str = ""
    notes: Sequence[str] = ()

    @property
    def rows(self) -> list[list[str]]:
        return [line.texts for line in self.lines]

    @property
    def width(self) -> int:
        return len(self.header or self.lines[0].cells)


@dataclass(frozen=True)
class Listing:
    entries: Sequence[str]
    ordered: bool = False


@dataclass(frozen=True)
class Html:
    """A view's own markup, and the one block that is not escaped: whoever makes it does that."""

    markup: str
    alt: str
    """What the other media show in its place."""
    css: str = ""


@dataclass(frozen=True)
class Quote:
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Beside:
    """Columns, which a narrow screen puts one below another."""

    columns: Sequence[Sequence["Block"]]


@dataclass(frozen=True)
class Folded:
    title: str
    blocks: Sequence["Block"]


@dataclass(frozen=True)
class Section:
    """Its heading's level follows from its depth. With nothing in it, it is left out."""

    title: str
    blocks: Sequence["Block"]

    @property
    def paragraphs(self) -> list[str]:
        """Its prose and the entries of its lists, with those of the sections in it."""
        found: list[str] = []
        for block in self.blocks:
            match block:
                case Section(paragraphs=texts) | Listing(texts):
                    found += texts
                case str(text) | Text(text):
                    found.append(text)
        return found

    def __iter__(self) -> Iterator[object]:
        """It was released as a pair."""
        return iter((self.title, self.paragraphs))


@dataclass(frozen=True)
class Document:
    title: str
    blocks: Sequence["Block"]
    manuscript: bool = False
    """Whether it is set as a paper, with its tables and figures numbered."""


Flat = Heading | Text | Note | Finding | Chart | Table | Listing | Html | Quote | Folded
Block = str | Flat | Beside | Section
"""A bare string is a paragraph."""


def in_order(blocks: Iterable[Block], level: int = 2) -> Iterator[Flat]:
    """The blocks one below another, as a renderer takes them."""
    for block in filter(None, blocks):
        match block:
            case str():
                yield Text(block, "plain")
            case Section(title, inside):
                if found := list(in_order(inside, level + 1)):
                    yield from [Heading(title, level=level), *found]
            case Beside(columns):
                yield from in_order((inner for column in columns for inner in column), level)
            case _:
                yield block


def in_print(blocks: Iterable[Block]) -> Iterator[Heading | Text | Listing | Table]:
    """The same, for a medium that has only headings, paragraphs, lists and tables."""
    for block in in_order(blocks):
        match block:
            case Heading(_, about):
                yield from [block, *in_print([about])]
            case Note(text) | Finding(text) | Html(alt=text):
                yield Text(text)
            case Chart(_, alt, caption):
                yield Text(caption or alt)
            case Folded(title, inside):
                yield from in_print([title, *inside])
            case Quote(inside):
                yield from in_print(inside)
            case Table():
                yield _notes_below(block)
            case _:
                yield block


def _notes_below(table: Table) -> Table:
    """A note among the rows goes below them, and names its sections unless it is about all."""
    sections, where = [""], dict[str, list[str]]()
    for line in table.lines:
        if line.style == "section":
            sections.append(cell if isinstance(cell := line.cells[0], str) else cell.text)
        for note in line.texts if line.style == "note" else ():
            where.setdefault(note, []).append(sections[-1])
    every = sections[1:] or sections
    notes = [note if at == every else f"{note} ({'; '.join(at)})" for note, at in where.items()]
    rows = [line for line in table.lines if line.style != "note"]
    return replace(table, lines=rows, notes=[*table.notes, *notes])
