"""Which runs a model has yet to do, and what they will cost."""

import itertools
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.players.conversation import Conversation
from experiment.players.endpoint import Endpoint
from experiment.players.scripted import default_runs
from experiment.players.settings import ModelSettings
from experiment.protocol import protocol_for
from experiment.session import Position
from experiment.store.exchanges import Exchange
from experiment.store.sessions import Session, find_sessions, responses_of
from experiment.study.design import Study

DEFAULT_PARALLEL, MAX_PARALLEL, MAX_RUNS = 4, 256, 10_000
CHARACTERS_PER_TOKEN, TOKENS_PER_MESSAGE = 3.5, 4


@dataclass(frozen=True)
class Job:
    """What `yoked run --model` was asked for."""

    settings: ModelSettings
    endpoint: Endpoint
    runs: int | None = None
    """How many the player should have in all."""
    yoke: bool = False
    parallel: int = DEFAULT_PARALLEL

    def __post_init__(self) -> None:
        if self.endpoint.scrub(stored := repr(self.settings)) != stored:
            raise Refusal("The settings hold the key, and they are stored and exported. Remove it.")

    def player(self, study: Study) -> str:
        return self.settings.player(study.spec.models.memory)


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

    def summary(self) -> str:
        done = f"{self.player} has {counted(self.finished, 'finished run')}"
        if not self.pending:
            return f"{done}, and nothing is left to do."
        begun = sum(run.session is not None for run in self.pending)
        said = (
            f"{done}. To do: {counted(len(self.pending), 'run')}"
            f"{f' ({begun} begun)' if begun else ''}, about {counted(self.calls, 'call')} "
            f"and roughly {float(f'{self.prompt_tokens:.2g}'):,.0f} input tokens."
        )
        if self.other_servers:
            said += (
                f" Earlier runs used {', '.join(self.other_servers)}: if that was another model "
                "of the same name, keep these apart with a label."
            )
        return said


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def runs_of(db: Database, study: Study, player: str) -> list[Session]:
    return find_sessions(db, "study = ? and kind = 'model' and player = ?", study.id, player)


def plan(db: Database, study: Study, job: Job) -> Plan:
    player = job.player(study)
    stored = runs_of(db, study, player)
    if any(run.imported or not job.settings.same_condition(run.details) for run in stored):
        raise Refusal(
            f"{player} already has runs that were imported or made with other settings, and they "
            "must not be pooled. Give these a name of their own with --label."
        )
    wanted = sorted(stored, key=lambda run: run.run)[: job.runs]
    pending = [
        PlannedRun(run.run, run.list or 0, run.details.get("yoked_to"), run)
        for run in wanted
        if run.status == "active"
    ]
    taken = {run.run for run in stored}
    numbers = (number for number in itertools.count(1) if number not in taken)
    fresh = _partners(db, study, stored) if job.yoke else _dealt(study, stored)
    total = job.runs or (MAX_RUNS if job.yoke else default_runs(study))
    for list_number, partner in itertools.islice(fresh, max(0, total - len(stored))):
        pending.append(PlannedRun(next(numbers), list_number, partner))
    costs = _costs(db, study, job.settings, pending)
    return Plan(
        player,
        sum(run.status == "finished" for run in stored),
        pending,
        sum(calls for calls, _ in costs),
        sum(tokens for _, tokens in costs),
        sorted({run.details["server"] for run in stored} - {job.endpoint.address}),
    )


def _dealt(study: Study, stored: Sequence[Session]) -> Iterator[tuple[int, None]]:
    """The list that has had the fewest runs, again and again."""
    used = Counter(run.list for run in stored)
    while True:
        number = min((dealt.number for dealt in study.lists), key=used.__getitem__)
        used[number] += 1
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


def _costs(
    db: Database, study: Study, settings: ModelSettings, runs: Sequence[PlannedRun]
) -> list[tuple[int, int]]:
    """Each run's calls and input tokens from here on."""
    starts = [
        (run.list_number, tuple(r.response for r in responses_of(db, run.session.id)))
        if run.session
        else (run.list_number, ())
        for run in runs
    ]
    costs = {start: _rehearse(study, settings, *start) for start in set(starts)}
    return [costs[start] for start in starts]


def _rehearse(
    study: Study, settings: ModelSettings, list_number: int, given: Sequence[str]
) -> tuple[int, int]:
    """Plays the rest of a list at random, which uses about as many turns as a player can."""
    protocol = protocol_for(study, list_number, "model")
    condition = study.trial_list(list_number).condition
    conversation = Conversation(settings)
    history: dict[str, list[str]] = {}
    latest, calls, tokens = None, 0, 0.0
    for index in itertools.count():
        if (found := protocol.next(history, latest)) is None:
            break
        block, step = found
        at, latest = Position(index, block, step, history.setdefault(block.name, [])), block.name
        reply = given[index] if index < len(given) else _guess(study, condition, at)
        if step.asks:
            prompt = conversation.prompt(at)
            if index >= len(given):
                sizes = [len(message["content"]) for message in conversation.messages(prompt)]
                calls += 1
                tokens += sum(sizes) / CHARACTERS_PER_TOKEN + TOKENS_PER_MESSAGE * len(sizes)
            conversation.add(Exchange(index, "answered", prompt, (), {}, reply))
        else:
            conversation.read(at)
        history[block.name].append(reply)
    return calls, round(tokens)


def _guess(study: Study, condition: str, at: Position) -> str:
    if not (at.block.played and at.block.task):
        return ""
    chance = study.task(at.block.task, condition).baselines()["random"]
    return chance.respond(at.block.item, at.responses, "estimate")
