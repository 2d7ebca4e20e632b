"""Writes a checked import, inside the caller's transaction."""

import json
from collections.abc import Sequence
from typing import Any

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.importers.catalogue import Catalogue
from experiment.importers.merging import merge_runs
from experiment.importers.planning import Plan
from experiment.store.sessions import (
    StoredResponse,
    add_response,
    create_session,
    item_block,
    touch,
)
from experiment.store.studies import keep_items
from experiment.study.design import Study


def store_plans(db: Database, study: Study, plans: Sequence[Plan], catalogue: Catalogue) -> None:
    # The plans were made without the write lock, so that participants were not kept waiting.
    now = merge_runs(db, study, [plan.merge.run for plan in plans])
    if now != [plan.merge for plan in plans]:
        raise Refusal(
            "Another import stored some of these players in the meantime. Nothing was imported. "
            "Try again."
        )
    for key in dict.fromkeys(key for plan in plans for key in plan.merge.new):
        keep_items(db, study.id, key.task, [catalogue.item(key)])
    for plan in plans:
        session = _session(db, study, plan)
        _add_responses(db, session, plan)
        touch(db, session, plan.status)


def _session(db: Database, study: Study, plan: Plan) -> int:
    run, stored = plan.merge.run, plan.merge.session
    details: dict[str, Any] = dict(stored.details) if stored else {"condition": plan.condition}
    details |= {name: run.facts[name] for name in ("conduct", "temperature") if name in run.facts}
    details["sources"] = details.get("sources", {}) | run.files
    if stored:
        db.execute("update sessions set details = ? where id = ?", [json.dumps(details), stored.id])
        return stored.id
    return create_session(
        db,
        study.id,
        run.who.kind,
        run.who.player,
        run=run.who.run,
        list_number=plan.dealt.number if plan.dealt else None,
        imported=True,
        details=details,
    ).id


def _add_responses(db: Database, session: int, plan: Plan) -> None:
    step = sum(map(len, plan.merge.stored.values()))
    for key in plan.scores:
        for trial, given in sorted(plan.merge.new.get(key, {}).items()):
            response = StoredResponse(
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
            add_response(db, session, response)
            step += 1
