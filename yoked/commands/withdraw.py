"""`yoked withdraw`."""

import sys
from typing import Annotated

import typer

from analysis.lab import withdrawal
from experiment.errors import Refusal
from experiment.participants.recruiting import withdraw_by_code
from experiment.store.database import Store
from experiment.store.studies import find_study
from yoked.options import DEFAULT_DB, DbOption, StudyOption

app = typer.Typer()


@app.command()
def withdraw(
    code: Annotated[str, typer.Argument(metavar="CODE", help="From the participant's last page.")],
    by_id: Annotated[
        bool, typer.Option("--id", help="CODE is a recruitment id or an entry code.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask at a terminal.")] = False,
    db: DbOption = DEFAULT_DB,
    study: StudyOption = None,
) -> None:
    """Erase one participant's answers from the database, for good."""
    with Store(db, create=False) as store:
        with store.reading() as connection:
            # A participant's own code is unique in the database, so it needs no study.
            name = find_study(connection, study).name if study or by_id else ""
            if by_id:
                found = withdrawal.by_id(connection, name, code)
            else:
                found = withdrawal.by_code(connection, code)
        if name and found.study != name:
            raise Refusal(f"{code} is of the study {found.study}, not {name}. Nothing was erased.")
        if not yes and sys.stdin.isatty():
            typer.confirm(f"Erase {found.description}? This cannot be undone.", abort=True)
        _, cleared = withdraw_by_code(store, found.code)
    typer.echo(f"Erased {found.description}. {withdrawal.BACKUPS_REMAIN}")
    if not cleared:
        raise Refusal(withdrawal.LOG_REMAINS)
