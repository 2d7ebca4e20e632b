"""A model's runs as the terminal shows them: the estimate, progress, and how they ended."""

import gc
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import typer
from rich import progress as bars
from rich.console import Console

from experiment.errors import Refusal
from experiment.players.claims import Claim
from experiment.players.plans import Job, Plan, counted, plan
from experiment.players.runner import GRACE_SECONDS, Progress, run_model
from experiment.store.database import Store
from experiment.store.studies import use_study
from experiment.study.design import Study
from yoked.options import warn

LINE_SECONDS = 30
INTERRUPTED = 130


def print_estimate(db: Path, choice: str | None, job: Callable[[Study], Job]) -> None:
    with (
        TemporaryDirectory() as scratch,
        Store(db if db.exists() else Path(scratch, db.name)) as store,
        store.writing() as connection,
    ):
        connection.execute("savepoint estimate")
        study = use_study(connection, choice)
        typer.echo(plan(connection, study, job(study)).summary())
        connection.execute("rollback to estimate")


def run_at_terminal(store: Store, study: Study, job: Job) -> None:
    player = job.player(study)
    claim = Claim(store.path, study, player)
    with claim.held(lambda: warn(f"Another process is running {player}. Waiting for it to end.")):
        with store.reading() as db:
            planned = plan(db, study, job)
        typer.echo(planned.summary())
        if not planned.pending:
            return
        claim.begin(job)
        gc.freeze()  # A full collection of all that is loaded would hold up every run at once.
        with _display(planned) as show, _stopping_on_signal(claim):

            def watch(progress: Progress) -> bool:
                show(progress)
                return not claim.asked_to_stop()

            progress = run_model(store, study, job, planned, watch)
        claim.leave_note("\n".join(progress.problems()))
    typer.echo(f"{player}: {_standing(progress)}.")
    if progress.complete:
        return
    resume = "Unanswered steps are not scored, and the same command goes on from them."
    if problems := progress.problems():
        raise Refusal("\n".join([*problems, resume] if progress.usage.answered else problems))
    warn(f"Stopped. {resume}")
    raise typer.Exit(INTERRUPTED)


def _standing(progress: Progress) -> str:
    usage = progress.usage
    return (
        f"{progress.finished} of {counted(len(progress.plan.pending), 'run')} finished, "
        f"{counted(usage.answered, 'call')} answered"
        f"{f' ({usage.unanswered})' if usage.unanswered else ''}, "
        f"{usage.prompt_tokens:,} tokens in and {usage.completion_tokens:,} out"
    )


@contextmanager
def _display(planned: Plan) -> Iterator[Callable[[Progress], None]]:
    """A bar at a terminal, and a line now and then in a log."""
    console = Console(stderr=True)
    columns = (bars.BarColumn(20), bars.TimeRemainingColumn(), "{task.description}")
    bar = bars.Progress(*columns, console=console, transient=True, auto_refresh=False)
    task = bar.add_task("", total=planned.calls)
    written = time.monotonic()

    def show(progress: Progress) -> None:
        nonlocal written
        text = _standing(progress) + (f"; retrying ({progress.waiting})" * bool(progress.waiting))
        if console.is_terminal:
            bar.update(task, completed=progress.usage.answered, description=text, refresh=True)
        elif time.monotonic() - written > LINE_SECONDS:
            written = time.monotonic()
            warn(text)

    if console.is_terminal:
        with bar:
            yield show
    else:
        yield show


@contextmanager
def _stopping_on_signal(claim: Claim) -> Iterator[None]:
    def stop(*_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)
        claim.ask_to_stop()
        warn(f"Waiting up to {GRACE_SECONDS:g} s for replies on their way. Ctrl+C again quits.")

    before = {kind: signal.signal(kind, stop) for kind in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)
