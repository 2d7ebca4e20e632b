"""The first release's call forms, on top of today's code. Nothing else in Yoked calls them."""

import json
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from experiment import words
from experiment.errors import suggest
from experiment.files.tables import TableRow
from experiment.importers.batch import Batch, Run, Who
from experiment.importers.catalogue import Catalogue
from experiment.importers.planning import ImportedRun
from experiment.importers.storing import _responses, _session, refuse_if_stale
from experiment.importers.tables import KINDS, count_in, text_in
from experiment.store.database import now, reading
from experiment.store.sessions import add_response, create_session
from experiment.store.sites import home_site
from experiment.store.studies import keep_items
from experiment.study.design import Study

RETRY_SECONDS, TOKENS_PER_MESSAGE = 1.0, 4
HOW_TO_REPLY = "End your reply with a line that has 'Answer:' and then the letters."


def counted(number: int, noun: str) -> str:
    return words.counted(number, noun)


def snapshot(database: Path) -> AbstractContextManager[Database]:
    return reading(database, or_empty=True)


def store_plans(
    db: Database, study: Study, plans: Sequence[ImportedRun], catalogue: Catalogue
) -> None:
    """Writes them in the caller's transaction, where `store_runs` takes many short ones."""
    refuse_if_stale(db, study, plans)
    for key in dict.fromkeys(key for plan in plans for key in plan.merge.new):
        keep_items(db, study.id, key.task, [catalogue.item(key)])
    at, home = now(), home_site(db)
    for plan in plans:
        kept = sum(map(len, plan.merge.stored.values()))
        new = _session(plan, kept, at, home)
        stored = plan.merge.session or create_session(
            db, study.id, new.kind, new.player, run=new.run, list_number=new.list, imported=True
        )
        for response in _responses(plan, kept):
            add_response(db, stored.id, response)
        db.execute(
            "update sessions set status = ?, seen_at = ?, site = ?, details = ? where id = ?",
            [new.status, at, new.site, json.dumps(new.details), stored.id],
        )


@dataclass(frozen=True)
class Cells:
    row: TableRow
    constants: Mapping[str, str]

    def text(self, name: str) -> str:
        return self.constants.get(name) or text_in(self.row, name)

    def count(self, name: str, least: int) -> int | None:
        if name not in self.constants:
            return count_in(self.row, name, least)
        if (value := int(self.constants[name])) < least:
            raise self.row.refusal(f"{name} is {value}, but counts from {least}.")
        return value

    def who(self) -> Who:
        player, kind, run = self.text("player"), self.text("kind").casefold(), self.count("run", 0)
        if not (player and kind):
            empty = "kind" if player else "player"
            raise self.row.refusal(f"{empty} is empty. Fill it in on every row.")
        if kind not in KINDS:
            raise self.row.refusal(f"kind {kind[:60]!r} is not known. {suggest(kind, KINDS)}")
        return Who(kind, player, 1 if run is None else run)

    def run(self, batch: Batch, where: str) -> Run:
        run, dealt = batch.run(self.who(), where), self.text("list").removesuffix(".0")
        run.state("condition", self.text("condition"), where)
        run.state("list", int(dealt) if dealt.isdecimal() and len(dealt) < 10 else None, where)
        return run
