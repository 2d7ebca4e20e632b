"""Which runs a model has yet to do, and what they will cost."""

import heapq
import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlite_utils import Database

from experiment import words
from experiment.errors import Refusal
from experiment.players.baselines import default_runs
from experiment.players.client.endpoint import Endpoint, InPython
from experiment.players.client.prices import Price, Rates, dollars, rates_for
from experiment.players.client.providers import caveats, needs_its_reasoning, provider_at, routing
from experiment.players.jobs.estimate import Estimate, Work, estimate, rounded, work_of
from experiment.players.settings import ModelSettings
from experiment.session import marker_of
from experiment.store.exchanges import charges_of, lengths_of, reported
from experiment.store.sessions import Session, find_sessions, responses_of
from experiment.study.design import Study

DEFAULT_PARALLEL, MAX_PARALLEL, MAX_RUNS = 4, 256, 10_000
_NO_ESTIMATE = Estimate(0, 0, 0, 0, 0, 0, None, None)


@dataclass(frozen=True)
class Job:
    """What `yoked run --model` was asked for."""

    settings: ModelSettings
    endpoint: Endpoint
    runs: int | None = None
    """How many the player should have in all."""
    yoke: bool = False
    parallel: int = DEFAULT_PARALLEL
    price: Price | None = None
    budget: float | None = None
    """The dollars that the player may cost in all, with its stored requests."""

    def __post_init__(self) -> None:
        if self.budget is not None and not 0 <= self.budget < math.inf:
            raise Refusal("A budget must be 0 dollars or more.")
        if self.endpoint.scrub(stored := repr(self.settings)) != stored:
            raise Refusal("The settings hold the key, and they are stored and exported. Remove it.")

    def player(self, study: Study) -> str:
        return self.settings.player(study.spec.models.memory)

    @property
    def function(self) -> str | None:
        """The name of the Python function that plays, if one does."""
        return self.endpoint.function if isinstance(self.endpoint, InPython) else None

    def details(self) -> dict[str, Any]:
        """What a run's session records."""
        if self.function:
            return asdict(self.settings) | {"function": self.function}
        details = self.settings.details(self.endpoint.address)
        routed = routing(provider_at(self.endpoint.address), self.settings)
        return details | {"routing": routed} if routed else details

    def can_join(self, run: Session) -> bool:
        """Whether a stored run was made in the same way, so that the two may be pooled."""
        alike = not run.imported and ("function" in run.details) == bool(self.function)
        return alike and self.settings.same_condition(run.details)

    def rates(self) -> Rates | None:
        if self.function:
            return None
        return rates_for(self.endpoint.address, self.settings.model, self.price)

    def check(self) -> None:
        """Refuses a job that cannot be done as asked, before anything is sent."""
        self.endpoint.check_key()
        if self.budget is not None and self.rates() is None:
            raise Refusal("A budget needs a price, and this model's is unknown. Give --price.")


@dataclass(frozen=True)
class PlannedRun:
    number: int
    list_number: int
    yoked_to: str | None = None
    session: Session | None = None
    """None until it has begun."""


@dataclass(frozen=True)
class Plan:
    player: str
    finished: int
    pending: Sequence[PlannedRun]
    calls: int
    prompt_tokens: int
    other_servers: Sequence[str]
    """Where the player's earlier runs were served, if not where these will be."""
    work: Work = field(default_factory=Work)
    estimate: Estimate = _NO_ESTIMATE
    rates: Rates | None = None
    spent: float | None = None
    """The dollars that the player's stored requests cost; None if the price is unknown."""
    warnings: Sequence[str] = ()

    def summary(self) -> str:
        done = f"{self.player} has {words.counted(self.finished, 'finished run')}"
        if not self.pending:
            return f"{done}, and nothing is left to do."
        ahead, runs = self.estimate, words.counted(len(self.pending), "run")
        if begun := sum(run.session is not None for run in self.pending):
            runs += f" ({begun} begun)"
        to_do = f"{done}. To do: {runs}, about {words.counted(self.calls, 'call')} and"
        if ahead == _NO_ESTIMATE:
            said = f"{to_do} roughly {rounded(self.prompt_tokens)} input tokens."
            return " ".join([said, *_served_elsewhere(self.other_servers)])
        cost = "The price is unknown, and so is the cost. To see it, give --price."
        if self.rates:
            cost = f"At {self.rates.source}, that is {ahead.price()}."
        if self.spent:
            cost += f" About {dollars(self.spent)} is spent already."
        length = f"about {words.counted(ahead.reply_tokens, 'token')}"
        basis = (
            f"Its {ahead.from_replies:,} replies so far took {length} each."
            if ahead.from_replies
            else f"This guesses {length} a reply, and is revised from the first replies: a model "
            "that thinks at length can cost several times as much."
        )
        return (
            f"{to_do} {ahead.tokens()}.\n"
            f"{cost}\n{basis} The longest conversation needs a context of roughly "
            f"{rounded(ahead.context)} tokens."
        )


def runs_of(db: Database, study: Study, player: str) -> list[Session]:
    return find_sessions(db, "study = ? and kind = 'model' and player = ?", study.id, player)


def plan(db: Database, study: Study, job: Job) -> Plan:
    player = job.player(study)
    stored = runs_of(db, study, player)
    if not all(map(job.can_join, stored)):
        raise Refusal(
            f"{player} already has runs that were imported or made with other settings, and they "
            "must not be pooled. Give these a name of their own with --label."
        )
    wanted = sorted(stored, key=lambda run: run.run)[: job.runs]
    pending = [
        PlannedRun(run.run, run.list or 0, run.details.get("yoked_to"), run)
        for run in wanted
        if run.status == "active" and run.site is None
    ]
    taken = {run.run for run in stored}
    numbers = (number for number in itertools.count(1) if number not in taken)
    fresh = _partners(db, study, stored) if job.yoke else _dealt(study, stored)
    total = job.runs or (MAX_RUNS if job.yoke else default_runs(study))
    for list_number, partner in itertools.islice(fresh, max(0, total - len(stored))):
        pending.append(PlannedRun(next(numbers), list_number, partner))
    work = work_of(
        study,
        job.settings,
        Counter(run.list_number for run in pending if run.session is None),
        [(run.list_number, _given(db, run.session)) for run in pending if run.session],
    )
    ahead, rates = estimate_for(db, study, job, work), job.rates()
    spent = rates.cost(charges_of(db, study.id, player)) if rates else None
    servers = {run.details["server"] for run in stored if not job.function}
    others = sorted(servers - {job.endpoint.address})
    warnings = [
        *_surprises(db, study, job, stored),
        *_served_elsewhere(others),
        *_shortfalls(job, ahead, spent),
    ]
    finished = sum(run.status == "finished" for run in stored)
    return Plan(
        player,
        finished,
        pending,
        ahead.calls,
        ahead.prompt_tokens,
        others,
        work,
        ahead,
        rates,
        spent,
        warnings if pending else [],
    )


def estimate_for(db: Database, study: Study, job: Job, work: Work) -> Estimate:
    """What the work will take, going by the model's replies so far."""
    seen = lengths_of(db, study.id, job.player(study))
    caches = provider_at(job.endpoint.address).caches
    return estimate(work, job.settings, seen, job.rates(), caches=caches)


def _given(db: Database, session: Session) -> list[str]:
    mark = marker_of(session)
    return [mark(given.response) for given in responses_of(db, session.id)]


def _surprises(db: Database, study: Study, job: Job, stored: Sequence[Session]) -> Iterator[str]:
    """Each way in which the runs would not be what their player's name says."""
    if job.function:
        if others := sorted({run.details["function"] for run in stored} - {job.function}):
            yield (
                f"Earlier runs of this name called {', '.join(others)}. If that was another "
                "model, keep these apart with another name."
            )
        return
    settings, address = job.settings, job.endpoint.address
    provider = provider_at(address, reported(db, study.id, job.player(study), "fingerprint"))
    for caveat in caveats(provider, settings, routing(provider, settings)):
        yield f"{caveat} The methods will say so, but the player's name will not."
    if needs_its_reasoning(settings.model) and not settings.send_reasoning:
        yield "This model's makers say that it needs its reasoning sent back: use --send-reasoning."


def _served_elsewhere(others: Sequence[str]) -> Iterator[str]:
    if others:
        yield (
            f"Earlier runs used {', '.join(others)}: if that was another model of the same name, "
            "keep these apart with a label."
        )


def _shortfalls(job: Job, ahead: Estimate, spent: float | None) -> Iterator[str]:
    if job.budget is not None and (spent or 0) + (ahead.cost or 0) > job.budget:
        yield f"The budget of {dollars(job.budget)} may stop the runs before they finish."
    if job.endpoint.context and ahead.context > job.endpoint.context:
        yield f"A context of {job.endpoint.context:,} tokens may be too small for these runs."


def _dealt(study: Study, stored: Sequence[Session]) -> Iterator[tuple[int, None]]:
    """The list that has had the fewest runs, again and again."""
    used = Counter(run.list for run in stored)
    queue = sorted((used[dealt.number], dealt.number) for dealt in study.lists)
    while True:
        runs, number = queue[0]
        heapq.heapreplace(queue, (runs + 1, number))
        yield number, None


def _partners(
    db: Database, study: Study, stored: Sequence[Session]
) -> Iterator[tuple[int, str | None]]:
    people = find_sessions(
        db,
        "study = ? and kind = 'human' and not pilot and status = 'finished' and list is not null",
        study.id,
    )
    if not people:
        raise Refusal(
            f"Nobody has finished {study.label} yet, so there is nobody to yoke a run to."
        )
    paired = {run.details.get("yoked_to") for run in stored}
    return ((person.list or 0, person.player) for person in people if person.player not in paired)
