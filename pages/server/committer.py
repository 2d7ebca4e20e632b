"""Runs participants' requests on one thread, and commits those that arrive together at once.

Flushing to the disk takes about as long for fifty responses as for one, so under load a shared
commit is what keeps up. No request gets its result before that commit.
"""

import asyncio
import logging
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass, field

from sqlite_utils import Database

from experiment.participants.desk import Desk
from experiment.participants.screens import Screen
from experiment.store.database import StorageFailure, Store

MAX_BATCH = 64
RETRY_SECONDS = 1.0

log = logging.getLogger("yoked")


@dataclass(frozen=True)
class _Job:
    work: Callable[[Database], Screen]
    result: Future[Screen] = field(default_factory=Future)


class Committer:
    def __init__(self, store: Store, desk: Desk) -> None:
        self.failure: str | None = None
        """Why the last commit failed, for the researcher's pages. None if it did not."""
        self._store = store
        self._desk = desk
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        # A crash may have come between a withdrawal and the clearing of its text.
        self._log_holds_erased_text = True
        self._thread = threading.Thread(target=self._serve, name="committer", daemon=True)
        self._thread.start()

    async def run(self, work: Callable[[Database], Screen]) -> Screen:
        job = _Job(work)
        self._jobs.put(job)
        return await asyncio.wrap_future(job.result)

    def close(self) -> None:
        self._jobs.put(None)
        self._thread.join()

    def _serve(self) -> None:
        while True:
            waiting = self._gather()
            jobs = [job for job in waiting if job and job.result.set_running_or_notify_cancel()]
            outcomes = self._commit(jobs) if jobs else []
            self._scrub()
            for job, outcome in zip(jobs, outcomes, strict=True):
                if isinstance(outcome, Exception):
                    job.result.set_exception(outcome)
                else:
                    job.result.set_result(outcome)
            if None in waiting:
                return

    def _gather(self) -> list[_Job | None]:
        try:
            waiting = [self._jobs.get(timeout=RETRY_SECONDS)]
        except queue.Empty:
            return []
        while len(waiting) < MAX_BATCH and not self._jobs.empty():
            waiting.append(self._jobs.get())
        return waiting

    def _commit(self, jobs: list[_Job]) -> list[Screen | Exception]:
        try:
            with self._store.writing() as db:
                outcomes = [_attempt(db, job) for job in jobs]
        except Exception as error:
            if str(error) != self.failure:
                expected = isinstance(error, StorageFailure)
                log.error("Responses cannot be stored: %s", error, exc_info=not expected)
            self.failure = str(error)
            return [error] * len(jobs)
        self.failure = None
        return outcomes

    def _scrub(self) -> None:
        """Clears withdrawn text from the disk, and tries again later if something is in the way."""
        try:
            if self._desk.erased:
                self._store.compact()
                self._desk.erased, self._log_holds_erased_text = False, True
            if self._log_holds_erased_text:
                self._log_holds_erased_text = not self._store.empty_log(patience=0)
        except StorageFailure as failure:
            # The rows are gone and overwritten already; a full disk must not stall every commit.
            self._desk.erased = False
            self.failure = str(failure)


def _attempt(db: Database, job: _Job) -> Screen | Exception:
    """One request's failure undoes its own writes alone. A failure of the file undoes them all."""
    try:
        with db.atomic():
            return job.work(db)
    except Exception as error:
        if getattr(error, "sqlite_errorname", "SQLITE_CONSTRAINT").startswith("SQLITE_CONSTRAINT"):
            return error
        raise
