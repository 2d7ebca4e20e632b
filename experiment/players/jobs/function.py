"""Lets a Python function play as a model, through the runner that chat models use."""

import asyncio
import inspect
import threading
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from copy import deepcopy
from dataclasses import replace
from functools import cache, partial
from queue import SimpleQueue

from experiment.errors import Refusal
from experiment.players.jobs.claims import Claim
from experiment.players.jobs.model_run import MAX_REPLY, MAX_WITH_REASONING
from experiment.players.jobs.plans import Job, plan
from experiment.players.jobs.runner import Progress, run_model
from experiment.replies import without_reasoning
from experiment.store.database import Store
from experiment.store.exchanges import Exchange, Message
from experiment.study.design import Study

Reply = Callable[[list[Message]], str | Awaitable[str]]
"""Takes the conversation so far, each message a `role` and a `content`, and gives the reply.
A message with pictures has a list of parts as its content, as OpenAI's chat API takes it."""

_RESUME = "Every earlier reply is stored, and the same call goes on from there."


def name_of(reply: Reply) -> str:
    """A partial or an object has no name of its own, and its repr could hold a key."""
    named = reply.func if isinstance(reply, partial) else reply
    return str(getattr(named, "__name__", type(named).__name__))


def run_function(
    store: Store,
    study: Study,
    job: Job,
    reply: Reply,
    watch: Callable[[Progress], None],
    say: Callable[[str], None],
) -> Progress:
    """Does the job's runs. The runner has a thread of its own, since a notebook's thread is in an
    event loop already. Unless runs go in parallel, `reply` is called in the caller's thread, where
    it can be interrupted and can use what was made there."""
    player = job.player(study)
    claim = Claim(store.path, study, player)
    calls = SimpleQueue[Callable[[], None] | None]()
    stop = threading.Event()

    def goes_on(progress: Progress) -> bool:
        watch(progress)
        return not stop.is_set()

    with ExitStack() as stack:
        stack.enter_context(claim.held(lambda: say(f"Waiting for another run of {player} to end.")))
        with store.reading() as db:
            planned = plan(db, study, job)
        for warning in planned.warnings:
            say(warning)
        threads = ThreadPoolExecutor(job.parallel + 1)
        stack.callback(threads.shutdown, wait=False)
        start = calls.put if job.parallel == 1 else threads.submit
        connection = _Function(reply, player, start, stop)
        done = threads.submit(run_model, store, study, job, planned, goes_on, lambda: connection)
        done.add_done_callback(lambda _: calls.put(None))
        try:
            while call := calls.get():
                call()
        finally:
            stop.set()
            while not done.done():  # The store must outlast the runner.
                if call := calls.get():
                    call()
    if isinstance(refusal := done.exception(), Refusal):
        raise refusal.with_traceback(None)  # The runner's frames would bury the message.
    return done.result()


class _Function:
    def __init__(
        self,
        reply: Reply,
        player: str,
        start: Callable[[Callable[[], None]], object],
        stop: threading.Event,
    ) -> None:
        self._reply, self._player, self._start, self._stop = reply, player, start, stop

    async def aclose(self) -> None:
        pass

    async def send(self, asked: Exchange, messages: Sequence[Message]) -> tuple[Exchange, None]:
        given = Future[object]()
        # Copies, so that a function which edits its messages does not edit the conversation.
        self._start(partial(self._call, deepcopy(list(messages)), given))
        try:
            text = await asyncio.wrap_future(given)
            if inspect.isawaitable(text):
                text = await asyncio.wrap_future(
                    asyncio.run_coroutine_threadsafe(_awaited(text), _loop())
                )
        except Exception as error:
            raised = f"{type(error).__name__}: {error}".removesuffix(": ").rstrip(".")
            raise Refusal(f"{self._player} raised {raised}. {_RESUME}") from error
        return replace(
            asked, outcome="answered", reply=self._text(text), finish_reason="stop"
        ), None

    def _call(self, messages: list[Message], given: Future[object]) -> None:
        if not given.set_running_or_notify_cancel():
            return
        try:
            if self._stop.is_set():
                raise InterruptedError
            given.set_result(self._reply(messages))
        except StopIteration:  # An event loop cannot pass this one on.
            given.set_exception(RuntimeError("StopIteration"))
        except Exception as error:
            given.set_exception(error)
        except BaseException as error:
            given.set_exception(RuntimeError(type(error).__name__))
            raise

    def _text(self, text: object) -> str:
        if not isinstance(text, str):
            what = "None" if text is None else f"a value of type {type(text).__name__}"
            raise Refusal(f"{self._player} returned {what}. It must return text. {_RESUME}")
        if len(text) > MAX_WITH_REASONING or len(without_reasoning(text)) > MAX_REPLY:
            raise Refusal(
                f"{self._player} returned {len(text):,} characters. The limit is {MAX_REPLY:,}, "
                f"or {MAX_WITH_REASONING:,} with reasoning. {_RESUME}"
            )
        return text.encode(errors="replace").decode()  # A lone surrogate cannot be stored.


async def _awaited(text: Awaitable[object]) -> object:
    try:
        return await text
    except (SystemExit, KeyboardInterrupt, asyncio.CancelledError) as error:
        # These would end the loop, or a run, without a word.
        raise RuntimeError(type(error).__name__) from error


@cache
def _loop() -> asyncio.AbstractEventLoop:
    """One for the whole process, since an async client stays bound to the loop it first met."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return loop
