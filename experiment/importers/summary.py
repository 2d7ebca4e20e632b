"""What an import added, or would add, as plain data for the command and the page."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from experiment.importers.batch import Batch, because
from experiment.importers.history import Import
from experiment.importers.merging import Merge
from experiment.importers.planning import ImportedRun

PREVIEW_ROWS = 8
PLACES_SHOWN = 3
_RESPONSE_SHOWN = 200


@dataclass(frozen=True)
class Source:
    file: str
    format: str


@dataclass(frozen=True)
class Player:
    player: str
    kind: str
    runs: int
    items: int
    added: int
    already_stored: int


@dataclass(frozen=True)
class Skipped:
    reason: str
    count: int
    first: tuple[str, ...]
    """The first few rows or samples."""


@dataclass(frozen=True)
class ScoredRow:
    player: str
    item: str
    trial: int
    response: str
    """Its beginning, if it is long."""
    reading: str | None
    correct: bool | None


@dataclass(frozen=True)
class Summary:
    study: str
    stored: bool
    """False for a dry run, and where there was nothing new."""
    added: int
    """Responses. So are `already_stored` and `unreadable`, which counts among those added."""
    already_stored: int
    unreadable: int
    new_runs: int
    items: int
    unfinished_items: int
    files: tuple[Source, ...]
    players: tuple[Player, ...]
    skipped: tuple[Skipped, ...]
    notes: tuple[str, ...]
    preview: tuple[ScoredRow, ...]
    id: str | None = None
    """By which it can be undone, once it is stored."""
    by_site: Mapping[str, str] = field(default_factory=dict)
    """For a merge, who is new, in words."""
    updated: int = 0
    """Sessions of an earlier merge that have gone on since."""
    erased: tuple[str, ...] = ()
    """Those who have withdrawn at the other site."""

    @property
    def changes(self) -> bool:
        return bool(self.added or self.new_runs or self.updated or self.erased)

    def naming(self, rename: Callable[[str], str]) -> "Summary":
        """The same, with other names for its files."""
        files = tuple(replace(source, file=rename(source.file)) for source in self.files)
        skipped = tuple(replace(s, first=tuple(map(rename, s.first))) for s in self.skipped)
        return replace(self, files=files, skipped=skipped)

    def headline(self) -> str:
        if not self.changes:
            return (
                f"Nothing is new: {self.study} holds {_n(self.already_stored, 'response')} already."
            )
        players = sum(player.added > 0 or not player.already_stored for player in self.players)
        return (
            f"{'Added' if self.stored else 'Would add'} {_n(self.added, 'response')} by "
            f"{_n(players, 'player')} to {self.study}."
            + (f" Stored already: {self.already_stored:,}." if self.already_stored else "")
            + "".join(f" New from {site}: {who}." for site, who in self.by_site.items())
            + (f" Brought up to date: {_n(self.updated, 'session')}." if self.updated else "")
            + (f" Withdrawn since: {_n(len(self.erased), 'player')}." if self.erased else "")
        )

    def warnings(self) -> list[str]:
        lines = [
            f"Skipped {because(skip.count, skip.reason)}: {'; '.join(skip.first)}"
            + ("; ..." if skip.count > len(skip.first) else ".")
            for skip in self.skipped
        ]
        if self.erased:
            lines.append(
                "Withdrawn at the other site, and so erased here for good by this merge: "
                f"{', '.join(self.erased)}. Replace any backups and exports that hold them."
            )
        if self.unreadable:
            lines.append(
                f"Unreadable, and never counted as right: {_n(self.unreadable, 'response')}."
            )
        if self.unfinished_items:
            lines.append(
                f"Unfinished, and so without measures: {_n(self.unfinished_items, 'item')}."
            )
        return [*lines, *self.notes]


def contents(one: Import) -> str:
    return f"{_n(one.responses, 'response')} by {_n(one.players, 'player')}"


def _n(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def summarise(
    study: str, stored: bool, batch: Batch, merges: Sequence[Merge], plans: Sequence[ImportedRun]
) -> Summary:
    players = _players(merges)
    touched = [(plan.scores[key], new) for plan in plans for key, new in plan.merge.new.items()]
    return Summary(
        study=study,
        stored=stored,
        added=sum(player.added for player in players),
        already_stored=sum(player.already_stored for player in players),
        unreadable=sum(score.trials[n - 1].reading is None for score, new in touched for n in new),
        new_runs=sum(merge.session is None for merge in merges),
        items=len({key for merge in merges for key in merge.run.trials}),
        unfinished_items=sum(score.measures is None for score, _ in touched),
        files=tuple(Source(*pair) for pair in batch.formats.items()),
        players=players,
        skipped=tuple(
            Skipped(reason, len(places), tuple(places[:PLACES_SHOWN]))
            for reason, places in batch.skipped.items()
        ),
        notes=tuple(batch.notes),
        preview=tuple(islice(_scored_rows(plans), PREVIEW_ROWS)),
    )


def _players(merges: Sequence[Merge]) -> tuple[Player, ...]:
    by_player: dict[tuple[str, str], list[Merge]] = {}
    for merge in merges:
        by_player.setdefault((merge.run.who.player, merge.run.who.kind), []).append(merge)
    players = []
    for (name, kind), runs in sorted(by_player.items()):
        added = sum(len(new) for merge in runs for new in merge.new.values())
        read = sum(len(trials) for merge in runs for trials in merge.run.trials.values())
        items = {key for merge in runs for key in merge.run.trials}
        players.append(Player(name, kind, len(runs), len(items), added, read - added))
    return tuple(players)


def _scored_rows(plans: Sequence[ImportedRun]) -> Iterator[ScoredRow]:
    """The first new trials of each item, so that a few rows show several items."""
    for plan in plans:
        for key, score in plan.scores.items():
            for trial, given in sorted(plan.merge.new.get(key, {}).items())[:2]:
                scored, shown = score.trials[trial - 1], given.response[:_RESPONSE_SHOWN]
                player = plan.merge.run.who.player
                yield ScoredRow(player, key.item, trial, shown, scored.reading, scored.correct)
