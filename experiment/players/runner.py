"""Takes a model through its planned runs, several at once."""

import asyncio
import contextlib
import json
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from sqlite_utils import Database

from experiment.players import setbacks
from experiment.players.chat import Chat
from experiment.players.model_run import ModelRun
from experiment.players.plans import Job, Plan, PlannedRun, runs_of
from experiment.players.setbacks import Halt
from experiment.store.database import Store
from experiment.store.exchanges import Exchange, Usage
from experiment.store.sessions import create_session, erase
from experiment.study.design import Study

if sys.platform == "win32":
    from asyncio import new_event_loop
else:
    from uvloop import new_event_loop

WATCH_SECONDS = 0.2
STAGGER_SECONDS = 0.003
"""Runs that start together stay together, and then each reply waits its turn behind the rest."""
GRACE_SECONDS = 10.0
"""How long replies that are on their way, and so already paid for, are awaited after a stop."""


@dataclass
class Progress:
    """What one call of `run_model` has done so far."""

    plan: Plan
    usage: Usage = field(default_factory=Usage)
    finished: int = 0
    halts: dict[str, list[int]] = field(default_factory=dict)
    """Each reason for which runs were left unfinished, with their numbers."""
    failure: str | None = None
    """What stopped all of the runs."""
    waiting: str = ""
    """The setback that is being waited out, if the latest request met one."""

    @property
    def complete(self) -> bool:
        return self.finished == len(self.plan.pending)

    def problems(self) -> list[str]:
        halted = [
            f"Run{'s' * (len(runs) > 1)} {', '.join(map(str, sorted(runs)))}: {reason}"
            for reason, runs in self.halts.items()
        ]
        return [self.failure, *halted] if self.failure else halted


def run_model(
    store: Store,
    study: Study,
    job: Job,
    plan: Plan,
    watch: Callable[[Progress], bool] = lambda _: True,
) -> Progress:
    """Does the plan's runs as far as the server allows. The caller holds the player's `Claim`.

    `watch` is called several times a second, and stops the runs by returning False.
    """
    job.endpoint.check_key()
    runner = _Runner(store, study, job, Progress(plan))
    try:
        with asyncio.Runner(loop_factory=new_event_loop) as loop:
            loop.run(runner.run(watch))
    finally:
        with store.writing() as db:
            _forget_if_never_reached(db, study, plan.player)
    return runner.progress


def _forget_if_never_reached(db: Database, study: Study, player: str) -> None:
    """A mistyped name or key must not leave a player in the results, nor freeze the study."""
    sessions = runs_of(db, study, player)
    replied = "select 1 from exchanges where session = ? and reply is not null"
    if not any(db.execute(replied, [session.id]).fetchone() for session in sessions):
        for session in sessions:
            erase(db, session.id)
            db.execute("delete from sessions where id = ?", [session.id])


class _Runner:
    def __init__(self, store: Store, study: Study, job: Job, progress: Progress) -> None:
        self.progress = progress
        self._store, self._study, self._job = store, study, job
        self._stopping = asyncio.Event()
        self._limit_field = "max_tokens"
        self._contact = False
        self._quiet_until = 0.0
        self._unsaved: list[tuple[ModelRun, Exchange]] = []
        self._saved: asyncio.Task[None] | None = None

    async def run(self, watch: Callable[[Progress], bool]) -> None:
        pending = self.progress.plan.pending
        queue = iter(pending)
        count = min(self._job.parallel, len(pending))
        workers = {asyncio.create_task(self._work(queue, place)) for place in range(count)}
        busy, deadline = workers, None
        while busy and (deadline is None or time.monotonic() < deadline):
            _, busy = await asyncio.wait(busy, timeout=WATCH_SECONDS)
            if not watch(self.progress):
                self._stopping.set()
            if self._stopping.is_set() and deadline is None:
                deadline = time.monotonic() + GRACE_SECONDS
        for worker in busy:
            worker.cancel()
        for result in await asyncio.gather(*workers, return_exceptions=True):
            if isinstance(result, Exception):
                raise result

    async def _work(self, queue: Iterator[PlannedRun], place: int) -> None:
        try:
            async with contextlib.aclosing(Chat(self._job.endpoint)) as chat:
                await self._pause(place * STAGGER_SECONDS)
                while not self._stopping.is_set() and (planned := next(queue, None)):
                    await self._play(chat, self._open(planned))
        except Exception:
            self._stopping.set()
            raise

    def _open(self, planned: PlannedRun) -> ModelRun:
        settings = self._job.settings
        details = settings.details(self._job.endpoint.address)
        if planned.yoked_to:
            details["yoked_to"] = planned.yoked_to
        with self._store.writing() as db:
            session = planned.session or create_session(
                db,
                self._study.id,
                "model",
                self.progress.plan.player,
                run=planned.number,
                list_number=planned.list_number,
                details=details,
            )
            if session.details["max_tokens"] != settings.max_tokens:
                latest = json.dumps({**session.details, "max_tokens": settings.max_tokens})
                db.execute("update sessions set details = ? where id = ?", [latest, session.id])
            return ModelRun(db, self._study, session, settings)

    async def _play(self, chat: Chat, run: ModelRun) -> None:
        tries: list[Exchange] = []
        while asked := run.question(self._job.settings.body(self._limit_field)):
            await self._pause(self._quiet_until - time.monotonic())
            if self._stopping.is_set():
                return
            exchange, asked_wait = await self._ask(chat, run, asked, tries)
            if exchange.outcome == "answered":
                tries, self.progress.waiting = [], ""
                continue
            tries.append(exchange)
            verdict = setbacks.after(tries, asked_wait, self._job.endpoint, contact=self._contact)
            if isinstance(verdict, Halt):
                self._halt(run, verdict)
                return
            await self._recover(exchange, verdict)
        self.progress.finished += 1

    async def _ask(
        self, chat: Chat, run: ModelRun, asked: Exchange, tries: list[Exchange]
    ) -> tuple[Exchange, float | None]:
        try:
            exchange, asked_wait = await chat.send(asked, run.conversation.messages(asked.prompt))
        except asyncio.CancelledError:
            await self._save(run, asked)
            raise
        self._contact |= exchange.reply is not None or "status" in exchange.details
        if self._job.endpoint.check_counts and run.conversation.was_truncated(exchange):
            exchange = replace(exchange, outcome="truncated")
        elif setbacks.chose_silence(exchange, tries):
            exchange = replace(exchange, outcome="answered")
        await self._save(run, exchange)
        return exchange, asked_wait

    async def _recover(self, exchange: Exchange, seconds: float) -> None:
        if setbacks.wants_other_limit_field(exchange):
            self._limit_field = "max_completion_tokens"
        if exchange.outcome == "rate_limited":  # The limit is the account's, so every run waits.
            self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
        self.progress.waiting = exchange.outcome.replace("_", " ")
        await self._pause(seconds)

    def _halt(self, run: ModelRun, halt: Halt) -> None:
        if halt.everything:
            self.progress.failure = self.progress.failure or halt.reason
            self._stopping.set()
        else:
            self.progress.halts.setdefault(halt.reason, []).append(run.sitting.session.run)

    async def _pause(self, seconds: float) -> None:
        if seconds > 0:
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._stopping.wait(), seconds)

    async def _save(self, run: ModelRun, exchange: Exchange) -> None:
        """Returns once the exchange is on the disk. Replies that come together share a commit."""
        self._unsaved.append((run, exchange))
        self._saved = self._saved or asyncio.create_task(self._commit())
        await asyncio.shield(self._saved)

    async def _commit(self) -> None:
        batch, self._unsaved, self._saved = self._unsaved, [], None
        with self._store.writing() as db:
            for run, exchange in batch:
                run.record(db, exchange)
        for _, saved in batch:
            self.progress.usage.add(saved.outcome, 1, saved.prompt_tokens, saved.completion_tokens)
