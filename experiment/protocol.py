"""The order of a session: which blocks a player meets, from demographics to debrief.

Like a task, a protocol is a pure function of the responses so far. Block names are stored with
the responses, so they must not change.
"""

import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from typing import Literal

from experiment.language import N_, speaking, tr, tr_paragraphs
from experiment.markup import as_html
from experiment.steps import Question, Step, notice
from experiment.store.sessions import Kind, item_block
from experiment.study.bonus import bonus_notice
from experiment.study.design import Study, TrialList
from experiment.tasks.base import AnyTask, Item, Score
from experiment.tasks.contract import checked_step
from experiment.tasks.loading import BrokenTask, is_built_in

History = Mapping[str, Sequence[str]]
"""A session's responses, by block."""

Role = Literal[
    "about",
    "instructions",
    "practice",
    "check",
    "item",
    "attention",
    "break",
    "questions",
    "debrief",
]

STOP = "stop"
"""The block of the response by which a participant stops early."""
DEBRIEF = "debrief"
KEEP, ERASE = N_("Yes, use my answers"), N_("No, erase my answers")
DATA_USE = Question(
    "data_use",
    N_("Now that you know what the study was about, may we use your answers?"),
    (KEEP, ERASE),
)


@dataclass(frozen=True)
class SessionBlock:
    name: str
    role: Role
    step: Callable[[History], Step | None]
    """The block's next step, or None if it is over or not needed."""
    task: str | None = None
    item: Item | None = None
    """The item that the block plays, opens or ends."""
    played: bool = False
    """Whether its steps are the item's own."""
    questions: Sequence[Question] = ()
    weight: float = 0.05
    """Roughly its minutes, for the progress bar."""
    hides_history: bool = False
    independent: bool = False
    score: Callable[[Sequence[str]], Score] | None = None
    """For an attention check, which is marked like an item and is not among the results."""

    @property
    def scored(self) -> bool:
        return self.played and self.role == "item"


class BrokenStep(BrokenTask):
    """A lab's task failed to give a block's next step."""

    block: SessionBlock


@dataclass(frozen=True, eq=False)
class Protocol:
    blocks: tuple[SessionBlock, ...]
    allowed_lapses: Mapping[str | None, int] = field(default_factory=dict)

    @cached_property
    def _places(self) -> dict[str, int]:
        places = {block.name: place for place, block in enumerate(self.blocks)}
        return places | {STOP: places.get(DEBRIEF, len(self.blocks))}

    @cached_property
    def _weights_before(self) -> list[float]:
        return list(accumulate((block.weight for block in self.blocks), initial=0.0))

    @cached_property
    def _last_scored(self) -> int:
        return max((place for place, block in enumerate(self.blocks) if block.scored), default=-1)

    @cached_property
    def _attention_checks(self) -> list[SessionBlock]:
        return [block for block in self.blocks if block.score]

    @cached_property
    def _last_attempts(self) -> dict[str | None, SessionBlock]:
        return {b.task: b for b in self.blocks if b.role == "check" and b.questions}

    def next(self, history: History, latest: str | None) -> tuple[SessionBlock, Step] | None:
        """What follows a history whose last response was in the block `latest`."""
        for block in self.blocks[self._places[latest] if latest else 0 :]:
            try:
                step = block.step(history)
            except BrokenTask as fault:
                broken = BrokenStep(str(fault))
                broken.block = block
                raise broken from fault
            if step is not None:
                return block, step
        return None

    def progress(self, block: SessionBlock, step: Step) -> float:
        before = self._weights_before
        return (before[self._places[block.name]] + block.weight * step.progress) / before[-1]

    def tasks_done(self, block: SessionBlock) -> bool:
        """Whether no scored item is left from this block on."""
        return self._places[block.name] > self._last_scored

    def inattentive(self, history: History) -> bool:
        """Whether the player failed more of some task's attention checks than it allows."""
        lapses = Counter(
            block.task
            for block in self._attention_checks
            if block.score and block.name in history
            if any(trial.correct is False for trial in block.score(history[block.name]).trials)
        )
        return any(count > self.allowed_lapses.get(task, 0) for task, count in lapses.items())

    def first_steps(self) -> Iterator[Step]:
        """How each item begins."""
        return filter(None, (block.step({}) for block in self.blocks if block.played))

    def failed_check(self, history: History) -> bool:
        """Whether the player used every attempt at some task's check without passing."""
        return any(_failed(b.name, b.questions, history) for b in self._last_attempts.values())


@lru_cache(maxsize=2048)
def protocol_for(
    study: Study, list_number: int, kind: Kind, tasks: tuple[str, ...] | None = None
) -> Protocol:
    """The protocol of one list, limited to `tasks` if they are given.

    People, real or simulated, get all of it. Models get all but what concerns a person: questions
    about themselves, breaks and the debrief. Baselines cannot read, and get the items alone.
    """
    with speaking(study.words):
        return _protocol(study, study.trial_list(list_number), kind, tasks)


def _protocol(
    study: Study, dealt: TrialList, kind: Kind, tasks: tuple[str, ...] | None
) -> Protocol:
    names = [name for name in dealt.parts if tasks is None or name in tasks]
    person = kind in ("human", "simulated")
    blocks: list[SessionBlock] = []
    for number, name in enumerate(names, 1):
        if number > 1:
            done = tr("Part {done} of {total} done", done=number - 1, total=len(names))
            blocks.append(_pause(study, f"break:{name}", done))
        blocks += [replace(block, task=name) for block in _part(study, name, dealt, person)]
    allowed: dict[str | None, int] = {
        name: study.task(name, dealt.condition).allowed_lapses() for name in names
    }
    if kind == "baseline":
        return Protocol(tuple(block for block in blocks if block.scored))
    if not person:
        return Protocol(tuple(block for block in blocks if block.role != "break"), allowed)
    spec = study.spec
    return Protocol(
        (
            _asking(
                "demographics", "about", tr("About you"), [q.question() for q in spec.demographics]
            ),
            *blocks,
            _asking("closing", "about", tr("Nearly done"), [q.question() for q in spec.closing]),
            replace(
                _fixed(DEBRIEF, "debrief", [debrief(study, dealt.condition), _data_use()]),
                questions=[DATA_USE],
            ),
        ),
        allowed,
    )


def debrief(study: Study, condition: str = "") -> Step:
    texts = [study.task(name, condition).debriefing() for name in study.lists[0].parts]
    with speaking(study.words):
        page, title = study.spec.debrief, tr("What this study was about")
        own = tr_paragraphs(page.text)
        if page.format == "plain":
            return notice(title, *paragraphs("\n\n".join([*texts, own])))
        step = notice(title, *paragraphs("\n\n".join(texts)))
    view = {**step.view, "markup": as_html(own, page.pictures)}
    return replace(step, view=view, text=f"{step.text}\n\n{own}")


def _data_use() -> Step:
    """The view names the option that erases, for the browser to ask again before it sends that."""
    step = Question(DATA_USE.name, tr(DATA_USE.text), DATA_USE.options).step(tr("Your answers"))
    return replace(step, view={**step.view, "erases": ERASE})


def paragraphs(text: str) -> list[str]:
    """Text parted at its blank lines."""
    return [part.strip() for part in text.split("\n\n") if part.strip()]


def _part(study: Study, part: str, dealt: TrialList, person: bool) -> Iterator[SessionBlock]:
    task = study.task(part, dealt.condition)
    items = [study.item(part, item, dealt.number) for item in dealt.parts[part]]

    def unscored(role: Role, after: int) -> Iterator[SessionBlock]:
        for each in dealt.unscored.get(part, ()):
            if (each.role, each.after) == (role, after):
                item = study.item(part, each.item, dealt.number)
                yield from _playing(f"{role}:{part}:{item.id}", role, task, item)

    briefing = task.briefing(items)
    yield _fixed(f"instructions:{task.name}", "instructions", briefing)
    if person and (bonus := study.spec.bonus) and bonus.task == part:
        yield _fixed(f"bonus:{task.name}", "instructions", [bonus_notice(bonus)])
    practice = task.practice(items) if task.settings.practice else None
    if practice is not None:
        yield from _playing(f"practice:{task.name}", "practice", task, practice)
    yield from unscored("practice", 0)
    if questions := task.comprehension(items):
        yield from _checks(task.name, questions, briefing, study.spec.comprehension.attempts)
    ready = notice(
        tr("Ready to begin"), tr("From here on, your answers count."), button=tr("Begin")
    )
    # Straight after the instructions, a page more before a quick question would only be in the way.
    if not task.independent or questions or any(unscored("practice", 0)) or practice:
        yield _fixed(f"ready:{task.name}", "instructions", [ready])
    for number, item in enumerate(items, 1):
        name = item_block(task.name, item.id)
        if number > 1 and not task.independent:
            done = tr("{done} of {total} done", done=number - 1, total=len(items))
            yield _pause(study, f"break:{name}", done)
        yield from unscored("attention", number - 1)
        yield from _playing(name, "item", task, item)
    yield _asking(
        f"questions:{task.name}", "questions", tr("Looking back"), task.closing_questions()
    )


def _playing(name: str, role: Role, task: AnyTask, item: Item) -> Iterator[SessionBlock]:
    call: Callable[..., Step | None] = operator.call if is_built_in(type(task)) else checked_step

    def opening(history: History) -> Step | None:
        return None if history.get(f"opening:{name}") else call(task.opening, item)

    def step(history: History) -> Step | None:
        return call(task.step, item, history.get(name, ()))

    def ending(history: History) -> Step | None:
        if history.get(f"ending:{name}"):
            return None
        return call(task.ending, item, history.get(name, ()))

    minutes = task.minutes() * (0.5 if role == "practice" else 1)
    block = partial(
        SessionBlock, item=item, hides_history=task.hides_history(), independent=task.independent
    )
    yield block(f"opening:{name}", role, opening)
    score = partial(task.score, item) if role == "attention" else None
    yield block(name, role, step, played=True, weight=minutes, score=score)
    yield block(f"ending:{name}", role, ending, weight=0)


def _checks(
    task: str, questions: Sequence[Question], briefing: Sequence[Step], attempts: int
) -> Iterator[SessionBlock]:
    again = notice(
        tr("Not quite"),
        tr(
            "At least one answer did not match the instructions. Please read them once more, and "
            "then answer the questions again."
        ),
    )
    for attempt in range(1, attempts + 1):
        check = _asking(f"check:{task}:{attempt}", "check", tr("A quick check"), questions)
        if attempt == 1:
            yield check
            continue
        for block in (_fixed(f"reread:{task}:{attempt}", "check", [again, *briefing]), check):
            yield _after_failing(f"check:{task}:{attempt - 1}", questions, block)


def _after_failing(check: str, questions: Sequence[Question], block: SessionBlock) -> SessionBlock:
    def step(history: History) -> Step | None:
        return block.step(history) if _failed(check, questions, history) else None

    return replace(block, step=step, weight=0)


def _failed(check: str, questions: Sequence[Question], history: History) -> bool:
    replies = history.get(check, ())
    return len(replies) == len(questions) and any(
        question.read(reply) != question.answer
        for question, reply in zip(questions, replies, strict=True)
    )


def _pause(study: Study, name: str, done: str) -> SessionBlock:
    pacing = study.spec.pacing
    rest = notice(done, tr("Take a short break if you like, and go on when you are ready."))
    rest = replace(rest, view={**rest.view, "wait_seconds": pacing.break_seconds})
    return _fixed(name, "break", [rest] if pacing.breaks else [])


def _asking(name: str, role: Role, title: str, questions: Sequence[Question]) -> SessionBlock:
    steps = []
    for number, question in enumerate(questions, 1):
        counted = tr(
            "{title} · {number} of {total}", title=title, number=number, total=len(questions)
        )
        steps.append(question.step(counted if len(questions) > 1 else title))
    return replace(_fixed(name, role, steps), questions=questions)


def _fixed(name: str, role: Role, steps: Sequence[Step]) -> SessionBlock:
    """A block whose steps do not depend on the responses."""
    placed = [replace(step, progress=done / len(steps)) for done, step in enumerate(steps)]

    def step(history: History) -> Step | None:
        done = len(history.get(name, ()))
        return placed[done] if done < len(placed) else None

    return SessionBlock(name, role, step, weight=0.15 * len(steps))
