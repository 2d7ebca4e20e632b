"""Works out which trial each reply of a sample answers. In doubt, it answers none."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from experiment.importers.batch import ItemKey
from experiment.importers.logs.cues import Cues, Spot, opens_again, squeeze, strings_in
from experiment.importers.logs.samples import Sample

NO_MATCH = "neither its id nor its text is that of an item"
OTHER_TEXT = "it has an item's id, but not its text"
AMBIGUOUS = "its text fits several items or trials, and no id tells which"
BY_ID = "Some samples were matched by id alone: their prompts lack the item's text."
ADAPTIVE = "its item's trials depend on the replies, which a log cannot be checked to have followed"


@dataclass(frozen=True)
class Match:
    replies: dict[Spot, str] = field(default_factory=dict)
    problem: str | None = None
    """Why some or all of the sample is left out."""
    by_id_alone: bool = False
    notes: Sequence[str] = ()


@dataclass
class _Stretch:
    """Turns in a row that are successive trials of one item."""

    ends: set[Spot]
    """The trials that the last of them may be."""
    replies: list[str]


def match(sample: Sample, cues: Cues) -> Match:
    turns = sample.turns()
    prompts, replies = [squeeze(turn.prompt) for turn in turns], [turn.reply for turn in turns]
    known = [key for name in sample.ids for key in cues.catalogue.named(name)]
    named = [key for key in known if key.task in cues.tasks]
    found = _candidates(sample, prompts, named, cues)
    if not any(found):
        if named:
            return _by_id_alone(named[0], prompts, replies, cues)
        adaptive = any(key.task not in cues.matchers for key in known)
        return Match(problem=ADAPTIVE if adaptive else OTHER_TEXT if known else NO_MATCH)
    context = squeeze(" ".join(message.text for message in sample.messages))
    matched, problem = {}, None
    for stretch in _stretches(found, replies):
        if (end := _settled(stretch, sample, context, cues)) is None:
            problem = AMBIGUOUS
            continue
        for back, reply in enumerate(reversed(stretch.replies)):
            matched[Spot(end.key, end.trial - back)] = reply
    if len(matched) == 1 and problem is None:
        # What follows a lone question is a second thought, and the tools score the last reply.
        matched = dict.fromkeys(matched, replies[-1])
    return Match(matched, problem)


def _candidates(
    sample: Sample, prompts: Sequence[str], named: Sequence[ItemKey], cues: Cues
) -> list[set[Spot]]:
    """For each turn, the trials that it may put. An id counts if some text bears it out."""
    asked = [_asked(prompt, sample, named, cues) for prompt in prompts]
    for key in named:
        own = [
            {spot for spot in spots if spot.key == key} if spots else cues.reworded(key, prompt)
            for spots, prompt in zip(asked, prompts, strict=True)
        ]
        if any(own):
            return own
    return asked


def _asked(prompt: str, sample: Sample, named: Sequence[ItemKey], cues: Cues) -> set[Spot]:
    """The trial that a prompt ends on. Those before it are examples or history."""
    held = cues.within(prompt)
    if not held:
        return set()
    last = max(held, key=lambda cue: (prompt.rindex(cue) + len(cue), len(cue)))
    if opens_again(last, prompt.rpartition(last)[2]):
        return set()  # It was the worked example for a question that is not ours.
    lone = [cue for cue, spots in held.items() if _one_trial_each(spots, cues)]
    if len(lone) > 1 and not any(spot.key in named for spot in held[last]):
        # Several items may all be questions. Only the sample's own fields can say otherwise.
        fields = " ".join(strings_in(dict(sample.fields)))
        return held[last] if [cue for cue in lone if cue in fields] == [last] else set()
    return held[last]


def _one_trial_each(spots: set[Spot], cues: Cues) -> bool:
    return all(len(cues.texts(spot.key).cues) == 1 for spot in spots)


def _stretches(found: Sequence[set[Spot]], replies: Sequence[str]) -> Iterator[_Stretch]:
    stretch = _Stretch(set(), [])
    for spots, reply in zip(found, replies, strict=True):
        if following := spots & {Spot(end.key, end.trial + 1) for end in stretch.ends}:
            stretch = _Stretch(following, [*stretch.replies, reply])
        elif spots:
            if stretch.ends:
                yield stretch
            stretch = _Stretch(spots, [reply])
    yield stretch


def _settled(stretch: _Stretch, sample: Sample, context: str, cues: Cues) -> Spot | None:
    """Two items can share a trial. Then the rest of the conversation may tell them apart."""
    ends = stretch.ends
    if len(ends) > 1:
        evidence = {end: cues.evidence(end.key, context) for end in ends}
        ends = {end for end in ends if evidence[end] == max(evidence.values())}
    if len(ends) > 1 and len({end.key for end in ends}) == 1:
        # One item can repeat a trial. A conversation starts at the first; a lone trial says.
        lone = len(stretch.replies) == 1
        ends = {
            end for end in ends if end.trial == (sample.trial if lone else len(stretch.replies))
        }
    return next(iter(ends)) if len(ends) == 1 else None


def _by_id_alone(key: ItemKey, prompts: Sequence[str], replies: Sequence[str], cues: Cues) -> Match:
    """Takes the id's word for it, where the prompts neither bear it out nor speak against it.

    Only a shipped id will do: a researcher's own may be `1`, as any other dataset's may. And a
    task's source may have our ids on other trials, which show by having the same form.
    """
    trials = cues.texts(key).cues
    shipped = key.item in cues.catalogue.shipped(key.task)
    another = any(opens_again(trials[0], prompt) or cues.within(prompt) for prompt in prompts)
    given = replies[-1:] if len(trials) == 1 else replies
    if another or not shipped or len(given) != len(trials):
        return Match(problem=OTHER_TEXT)
    return Match({Spot(key, n): reply for n, reply in enumerate(given, 1)}, by_id_alone=True)
