"""Writes a checked import."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.importers.catalogue import Catalogue
from experiment.importers.history import import_id, with_import
from experiment.importers.merging import merge_runs
from experiment.importers.planning import ImportedRun
from experiment.importers.staging import only_import, staging
from experiment.replies import READER
from experiment.store.database import Store, now
from experiment.store.sessions import Session, StoredResponse, item_block
from experiment.store.sites import home_site
from experiment.store.studies import keep_items, save_study, stored_as
from experiment.study.design import Study


def store_runs(
    store: Store, plans: Sequence[ImportedRun], catalogue: Catalogue
) -> tuple[Study, str]:
    """Stores all of them or none. Returns the study as it is stored, and the import's id."""
    study = catalogue.study
    items = dict.fromkeys(key for plan in plans for key in plan.merge.new)
    rows = [(key.task, catalogue.item(key)) for key in items]
    with only_import(store):
        with store.reading() as db:
            home = home_site(db)
            study = study if study.id else stored_as(db, study) or study
            refuse_if_stale(db, study, plans)
        at = now()
        with staging(store) as stage:
            for plan in plans:
                kept = sum(map(len, plan.merge.stored.values()))
                stage.add(_session(plan, kept, at, home), kept, list(_responses(plan, kept)))
            db = stage.last_turn()
            study = study if study.id else save_study(db, study)
            for task, item in rows:
                keep_items(db, study.id, task, [item])
            stage.publish(db, study.id)
    return study, import_id(study.id, at)


def refuse_if_stale(db: Database, study: Study, plans: Sequence[ImportedRun]) -> None:
    merges = [plan.merge for plan in plans]
    if merges != merge_runs(db, study, [merge.run for merge in merges]):
        raise Refusal(
            "Another import stored some of these players in the meantime. Nothing was "
            "imported. Try again."
        )


def _session(plan: ImportedRun, kept: int, at: str, home: str) -> Session:
    run, stored = plan.merge.run, plan.merge.session
    details: dict[str, Any] = {
        "condition": plan.condition,
        "reader": run.facts.get("reader", READER),
    }
    if stored:
        details = dict(stored.details)
    told = ("conduct", "temperature", "sampling", "yoked_to", "site_player")
    details |= {name: run.facts[name] for name in told if name in run.facts}
    details["sources"] = details.get("sources", {}) | run.files
    details = with_import(details, stored, at, kept, list(run.files))
    if stored:
        return replace(stored, status=plan.status, seen_at=at, details=details)
    return Session(
        id=0,
        study=0,
        kind=run.who.kind,
        player=run.who.player,
        run=run.who.run,
        list=plan.dealt.number if plan.dealt else None,
        pilot=False,
        imported=True,
        status=plan.status,
        code=None,
        started_at=at,
        seen_at=at,
        details=details,
        site=None if run.facts.get("site") == home else run.facts.get("site"),
    )


def _responses(plan: ImportedRun, step: int) -> Iterator[StoredResponse]:
    for key in plan.scores:
        for trial, given in sorted(plan.merge.new.get(key, {}).items()):
            yield StoredResponse(
                step=step,
                block=item_block(*key),
                task=key.task,
                item=key.item,
                trial=trial,
                question=None,
                response=given.response,
                rt_ms=given.rt_ms,
                input=given.input,
                interrupted=given.interrupted,
            )
            step += 1
