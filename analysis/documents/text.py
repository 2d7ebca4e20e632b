"""Documents as plain text, for a terminal or to be pasted into any editor."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from analysis.documents.blocks import Block, Document, Heading, Listing, Table, in_print


def one_line(text: str) -> str:
    """A name from a file could otherwise break a line or send the terminal a command."""
    return "".join(character if character.isprintable() else " " for character in text)


def render(document: Document) -> str:
    return as_text([document.title, *document.blocks])


def as_text(blocks: Iterable[Block]) -> str:
    parts = []
    for block in in_print(blocks):
        match block:
            case Heading(text):
                lines = [text, "-" * len(text)]
            case Listing(entries, ordered):
                lines = [f"{f'{n}.' if ordered else '-'} {x}" for n, x in enumerate(entries, 1)]
            case Table(title=title, notes=notes):
                lines = [title, *(f"  {line}" for line in [*_aligned(block), *notes])]
            case _:
                lines = block.text.splitlines() if block.style == "verbatim" else [block.text]
        parts.append("\n".join(map(one_line, lines)).strip("\n"))
    return "\n\n".join(parts) + "\n"


def _aligned(table: Table) -> Iterator[str]:
    """Names to the left, and numbers to the right. Nothing is cut short."""
    rows = [row for row in [table.header, *table.rows] if row]
    full = [row for row in rows if len(row) > 1]
    widths = [max(map(cell_len, column)) for column in zip(*full, strict=True)]
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=False)]
        cells = [
            gap + cell if n and table.numbers else cell + gap
            for n, (cell, gap) in enumerate(zip(row, gaps or [""], strict=False))
        ]
        yield "  ".join(cells).rstrip()
