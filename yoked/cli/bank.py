"""`yoked bank`: generate a task's items, or check a file of them."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from experiment.errors import Refusal
from yoked.cli.options import JsonOption, print_json, warn

if TYPE_CHECKING:
    from experiment.banks import CheckedBank

app = typer.Typer()
bank = typer.Typer(no_args_is_help=True, help="Generate or check a bank of items.")
app.add_typer(bank, name="bank")


@bank.command()
def make(
    task: Annotated[str, typer.Argument(metavar="TASK", help="The name of an installed task.")],
    out: Annotated[Path, typer.Option(metavar="FILE.jsonl", help="The file to write.")],
    seed: Annotated[int, typer.Option(metavar="N", help="42 gives the shipped bank.")] = 42,
    edition: Annotated[
        str, typer.Option(metavar="NAME", help="Another of the task's editions, such as revised.")
    ] = "",
    words: Annotated[
        str, typer.Option(metavar="FOLDER", help="Word lists of your own, or de for the German.")
    ] = "",
) -> None:
    """Generate a bank. The same seed gives the same bytes on every machine."""
    from experiment.banks import bank_bytes, edition_of
    from experiment.tasks import task_class

    generate = edition_of(task_class(task.lower()), edition, words).make
    if out.is_dir():
        raise Refusal(f"{out}: this is a folder. Name a file, such as {out / f'{task}.jsonl'}.")
    if out.suffix.lower() not in (".jsonl", ".ndjson", ".json", ""):
        raise Refusal(f"{out}: a bank is written as JSON Lines. End its name with .jsonl.")
    out.parent.mkdir(parents=True, exist_ok=True)
    if not (rows := generate(seed)):
        raise Refusal(f"{task} makes no items of its own. Its bank is a file that you write.")
    out.write_bytes(bank_bytes(rows))
    typer.echo(f"Wrote {len(rows):,} rows to {out}.")


@bank.command()
def check(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="CSV, XLSX, JSONL, JSON or Parquet.")
    ],
    as_json: JsonOption = False,
    study: Annotated[
        Path | None,
        typer.Option(metavar="FILE.toml", help="Read it as this study file does, with its keys."),
    ] = None,
    keys: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="A study file's key for reading a table."),
    ] = None,
) -> None:
    """Check every row of a bank, shipped or the original's. Exits with 1 if one has a problem."""
    from experiment.banks import check_bank
    from experiment.study.bank_keys import reading_of

    checked = check_bank(file, *reading_of(file, study, keys or ()))
    numbered = list(enumerate(checked.rows, 1))
    bad = [(number, row) for number, row in numbered if row.problems]
    if as_json:
        rows = [{"row": n, "problems": list(row.problems), **row.findings} for n, row in numbered]
        print_json({"task": checked.task, "rows": rows})
    else:
        _report(checked, file)
    if bad:
        number, row = bad[0]
        warn(
            f"yoked: {file}: {len(bad):,} of {len(numbered):,} rows cannot be used. "
            f"The first is {checked.place(number)}: {row.problems[0]}"
        )
        raise typer.Exit(1)


def _report(checked: "CheckedBank", file: Path) -> None:
    """Lists problems and remarks by row, and counts the other findings."""
    tallies: dict[str, Counter[str]] = {}
    for number, row in enumerate(checked.rows, 1):
        remarks = list(row.problems)
        for name, value in row.findings.items():
            if name == "note" and value:
                remarks.append(f"note: {value}")
            elif name == "duplicate_of" and value:
                remarks.append(f"note: it duplicates row {value}")
            elif value is not None:
                shown = ("no", "yes")[value] if isinstance(value, bool) else str(value)
                tallies.setdefault(name, Counter())[shown] += 1
        for remark in remarks:
            typer.echo(f"{checked.place(number)}: {remark}")
    sound = sum(not row.problems for row in checked.rows)
    typer.echo(
        f"{file}: a bank for {checked.task}. Sound rows: {sound:,} of {len(checked.rows):,}."
    )
    for name, tally in tallies.items():
        counts = ", ".join(f"{value} ({count:,})" for value, count in tally.most_common(10))
        typer.echo(f"{name.replace('_', ' ').capitalize()}: {counts}")
