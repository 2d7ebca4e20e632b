"""`yoked import`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from experiment.errors import Refusal
from yoked.options import DEFAULT_DB, DbOption, JsonOption, StudyOption, print_json, warn

app = typer.Typer()


@app.command("import")
def import_(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...",
            help="Response tables, logs of Inspect AI, verifiers or lm-evaluation-harness, "
            "or a paper pack's folder or zip.",
        ),
    ],
    columns: Annotated[
        list[str] | None,
        typer.Option(
            "--map",
            metavar="OURS=THEIRS",
            help="What a table calls one of our columns, as in rt_ms=rt. Repeat it for each.",
        ),
    ] = None,
    constants: Annotated[
        list[str] | None,
        typer.Option(
            "--set",
            metavar="COLUMN=VALUE",
            help="One value for every row, as in kind=human. Repeat it for each.",
        ),
    ] = None,
    renumber: Annotated[
        bool,
        typer.Option("--renumber", help="Count each item's trials from 1, in `trial`'s order."),
    ] = False,
    player: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A log's player, in place of its model's name."),
    ] = None,
    first_run: Annotated[
        int, typer.Option(min=1, max=10**9, help="The run that a log's first epoch becomes.")
    ] = 1,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Check and report, but store nothing.")
    ] = False,
    db: DbOption = DEFAULT_DB,
    study: StudyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Read responses that were logged elsewhere. All of them are stored, or none."""
    from experiment.importers.batch import Options
    from experiment.importers.importing import import_files

    options = Options(
        _pairs("--map", columns), _pairs("--set", constants), renumber, player, first_run
    )
    summary = import_files(db, study, files, options, dry_run)
    if as_json:
        print_json(asdict(summary))
        return
    typer.echo(summary.headline())
    for line in summary.warnings():
        warn(line)


def _pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for pair in given or ():
        name, equals, value = (part.strip() for part in pair.partition("="))
        if not equals:
            raise Refusal(f"{flag} {pair}: write the column, then =, then its name or value.")
        if pairs.setdefault(name.casefold(), value) != value:
            raise Refusal(f"{flag}: `{name}` is given twice. Remove one.")
    return pairs
