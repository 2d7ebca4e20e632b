"""Who is where in a study, just now. Called every few seconds, in a process that lives on."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import compress
from typing import Any
from weakref import WeakKeyDictionary

import pandas as pd
from sqlite_utils import Database

from analysis import queries
from analysis.exclusions import REASONS, SIGNS, flag_players, unflagged_signs
from analysis.opened import OpenedStudy
from analysis.released import also_by_path
from experiment.lab.tallies import Tally
from experiment.participants.places import places_in
from experiment.participants.recruiting import cap_for, recruitments
from experiment.study.design import Study

STATES = ("stalled", "under way", "finished", "stopped", "withdrawn")
"""In the order of their claim on a researcher's attention."""
COLUMNS = [
    *["player", "state", "place", "progress", "silent_minutes", "flags", "minutes"],
    *["away_seconds", "pastes", "resumes", "longest_gap_seconds", "device", "list", "condition"],
    *["code", "signs"],
]


_tallies = WeakKeyDictionary[OpenedStudy, dict[int, Tally]]()
"""What is kept between ticks, by session. Responses never change, so it never goes stale."""


@dataclass(frozen=True)
class Monitor:
    people: pd.DataFrame
    """`COLUMNS` for each real participant, stalled ones first. `flags` holds reasons, so far,
    and `signs` any signs of a script that are not among the study's rules."""
    pilots: pd.DataFrame
    balance: pd.DataFrame
    """By `condition` and `list`, how many real participants are in each of `STATES`."""
    others: dict[str, int]
    """Sessions that are in neither table: `simulated`, `model`, `baseline` and `imported`."""
    elsewhere: dict[str, int]
    """People under way in other studies and versions, by label."""
    recruiting: str | None
    """`open`, `full`, `paused` or `closed`; None if the link leads to another version."""
    cap: int | None
    held: Counter[int] = field(default_factory=Counter)
    """By list, the places that count when a newcomer is dealt one."""


@also_by_path
def monitor(opened: OpenedStudy) -> Monitor:
    tallies = _tallies.setdefault(opened, {})
    with opened.reading() as db:
        study, rows = opened.study, queries.people_now(db, opened.id)
        everybody = _frame(study, [_person(db, study, tallies, row) for row in rows], tallies)
        people = everybody.loc[everybody["pilot"] == 0, COLUMNS]
        recruitment = recruitments(db)[study.name]
        cap, places = cap_for(db, study), places_in(db, study)
        full = recruitment.state == "open" and places.fill(cap)
        return Monitor(
            people=people,
            pilots=everybody.loc[everybody["pilot"] == 1, COLUMNS],
            balance=_balance(study, people),
            held=places.by_list,
            others=queries.other_sessions(db, opened.id),
            elsewhere=queries.people_elsewhere(db, opened.id),
            recruiting=None
            if recruitment.study != opened.id
            else "full"
            if full
            else recruitment.state,
            cap=cap,
        )


def _person(
    db: Database, study: Study, tallies: dict[int, Tally], row: dict[str, Any]
) -> dict[str, Any]:
    session, status = row["session"], row["status"]
    row["condition"] = study.trial_list(row["list"]).condition
    if status == "withdrawn":
        tallies.pop(session, None)
        kept = ("session", "player", "kind", "status", "list", "condition", "pilot", "code")
        return {name: row[name] for name in kept} | {"state": status, "place": "Erased"}
    # Out of the cache meanwhile, so that a read that fails halfway leaves nothing half-counted.
    tally = tallies.pop(session, None) or Tally(study, row["list"])
    if tally.read < row["responses"] or not tally.place:
        tally.catch_up(db, session)
    tallies[session] = tally
    stalled = row["silent_minutes"] > study.spec.recruiting.stall_minutes
    return row | {
        "state": status if status != "active" else "stalled" if stalled else "under way",
        "place": "Left early" if status == "stopped" else tally.place,
        "progress": None if tally.stopped else tally.progress,
        "silent_minutes": max(0, row["silent_minutes"]) if status == "active" else None,
        "comprehension_failed": tally.failed_check,
        "attention_failed": tally.inattentive,
        "fast_share": tally.fast / tally.timed if tally.timed else None,
        **tally.clock.columns,
    }


def _frame(study: Study, rows: list[dict[str, Any]], tallies: dict[int, Tally]) -> pd.DataFrame:
    judged = ["session", "kind", "status", "pilot", "comprehension_failed", "fast_share"]
    judged += ["attention_failed", "decision", *SIGNS.values()]
    players = pd.DataFrame(rows, columns=[*COLUMNS, *judged])
    checks = {check for name in study.items if (check := study.task_class(name).learning_check)}
    items = pd.DataFrame(
        [{"session": n, **row} for n, tally in tallies.items() for row in tally.learned.values()],
        columns=["session", "task", *checks],
    ).astype(dict.fromkeys(checks, float))
    flagged = flag_players(study, players, items)
    flagged["flag_unfinished"] &= flagged["status"] != "active"  # Not yet, which is no fault.
    raised = flagged[list(REASONS)].to_numpy() & (flagged[["status"]] != "withdrawn").to_numpy()
    reasons = [tuple(compress(REASONS.values(), flags)) for flags in raised]
    players["flags"] = pd.Series(reasons, dtype=object)
    signs = pd.DataFrame(unflagged_signs(flagged)).rename(columns=REASONS)
    shown = [tuple(compress(signs.columns, row)) for row in signs.to_numpy()]
    players["signs"] = pd.Series(shown, dtype=object)
    players["urgency"] = players["state"].map(STATES.index)
    return players.sort_values(["urgency", "session"])


def _balance(study: Study, people: pd.DataFrame) -> pd.DataFrame:
    counts = Counter(zip(people["list"], people["state"], strict=True))
    return pd.DataFrame(
        {"condition": dealt.condition, "list": dealt.number}
        | {state: counts[dealt.number, state] for state in STATES}
        for dealt in study.lists
    )
