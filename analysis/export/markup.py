"""Text and tables as Markdown and LaTeX. A name shows as it was typed, whatever it holds."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

_MARKDOWN = re.compile(r"[\\`*\[\]<>|&~$#]|(?<![^\W_])_|_(?![^\W_])")
_LATEX = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        # A row that began with one of these would be read as part of the `\\` before it.
        **{sign: f"{{{sign}}}" for sign in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "−": "$-$",
    }
)
_ROWS_KEPT_TOGETHER = 25
_PREAMBLE = r"""\documentclass{article}
% Names in other scripts than Latin need LuaLaTeX or XeLaTeX, and a font that has them.
\usepackage{iftex}
\ifPDFTeX\usepackage[T1]{fontenc}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}\fi
\usepackage[margin=15mm]{geometry}
\usepackage{array,booktabs,longtable}
\setlength{\LTcapwidth}{\textwidth}
\setlength{\tabcolsep}{4pt}
\begin{document}
"""


@dataclass(frozen=True)
class Sheet:
    """A table for print, as plain text. Its first column holds names, and the rest numbers."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    """A row of one cell heads those below it."""
    notes: Sequence[str]


def one_line(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text)


def markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", one_line(text))


def latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", one_line(text).translate(_LATEX))


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "---") -> str:
    """The cells are Markdown already."""
    lines = [header, ["---", *[align] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def as_markdown(title: str, notes: Sequence[str], sheets: Sequence[Sheet]) -> str:
    parts = [f"# {markdown(title)}", *map(markdown, notes)]
    for number, sheet in enumerate(sheets, 1):
        blank = [""] * (len(sheet.header) - 1)
        rows = [
            [markdown(row[0]), *row[1:]] if row[1:] else [f"**{markdown(row[0])}**", *blank]
            for row in sheet.rows
        ]
        parts += [
            f"## Table {number}. {markdown(sheet.title)}",
            markdown_table(list(map(markdown, sheet.header)), rows, "---:"),
            f"*Note.* {markdown(' '.join(sheet.notes))}",
        ]
    return "\n\n".join(parts) + "\n"


def as_latex(title: str, notes: Sequence[str], sheets: Sequence[Sheet]) -> str:
    """A whole document, so that it compiles as it is. Each table can be lifted out."""
    parts = [rf"\section*{{{latex(title)}}}", *map(latex, notes), *map(_latex_table, sheets)]
    return _PREAMBLE + "\n" + "\n\n".join(parts) + "\n\n\\end{document}\n"


def _latex_table(sheet: Sheet) -> str:
    width = len(sheet.header)
    ending = r" \\*" if len(sheet.rows) <= _ROWS_KEPT_TOGETHER else r" \\"

    def line(row: Sequence[str]) -> str:
        if not row[1:]:
            return rf"\multicolumn{{{width}}}{{l}}{{\textit{{{latex(row[0])}}}}} \\*"
        numbers = (re.sub(r"-(?=\d)", "−", cell) for cell in row[1:])
        return " & ".join(map(latex, [row[0], *numbers])) + ending

    head = [r"\toprule", line(sheet.header), r"\midrule"]
    return "\n".join(
        [
            r"\begingroup\footnotesize",
            rf"\begin{{longtable}}{{>{{\raggedright\arraybackslash}}p{{35mm}}{'r' * (width - 1)}}}",
            rf"\caption{{{latex(sheet.title)}}} \\*",
            *[*head, r"\endfirsthead", *head, r"\endhead"],
            *map(line, sheet.rows),
            r"\bottomrule",
            r"\end{longtable}",
            rf"\noindent\textit{{Note.}} {latex(' '.join(sheet.notes))}\par\bigskip",
            r"\endgroup",
        ]
    )
