"""Answers a participant's browser. Each method runs inside the caller's write transaction."""

from datetime import UTC, datetime

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.language import ENGLISH, speaking
from experiment.number_question import BadNumber, NumberQuestion
from experiment.participants import earnings, recruiting, screens, tokens
from experiment.participants.consent import agreement
from experiment.participants.messages import Response, Visit
from experiment.participants.places import Arrivals, Places, places_in
from experiment.participants.recruiting import Identity
from experiment.participants.screens import Screen
from experiment.protocol import DATA_USE, DEBRIEF, ERASE
from experiment.session import ActiveSession, Answer
from experiment.signs import WATCHED, is_watched
from experiment.steps import Question
from experiment.store import sessions
from experiment.store.place_counts import give_up_place
from experiment.store.sessions import Session
from experiment.store.studies import load_study
from experiment.study.defaults import BROWSER_SIGNS
from experiment.study.design import Study, link_code


class SomebodyElse(Refusal):
    """The browser's token is of another person or study than its link, so it needs a new one."""


class Experimenter:
    def __init__(self, default: str, *, pilots_only: bool = False) -> None:
        """`default` names the study behind a link that names none. With `pilots_only`, as in the
        demo, nobody who plays is counted."""
        self.default = default
        self.pilots_only = pilots_only
        self.erased = False
        """Set by a withdrawal, until the caller has cleared the deleted text from the disk."""
        self._studies: dict[int, Study] = {}
        self._under_way = tokens.UnderWay(self._study)
        self._arrivals = Arrivals()

    def resume(self, db: Database, visit: Visit) -> Screen:
        """Where a visitor stands. Of somebody who has not consented, nothing is stored."""
        return self._arrive(db, visit, consenting=False)

    def start(self, db: Database, visit: Visit) -> Screen:
        """Takes a visitor's consent, and gives them a list."""
        return self._arrive(db, visit, consenting=True)

    def respond(self, db: Database, sent: Response) -> Screen:
        active, identity = self._under_way.get(db, sent.token)
        at = active.position
        if at is None or at.index != sent.step:
            return self._show(db, active, identity, sent)
        if _came_too_late(db, active):
            return _too_late(db, active)
        if at.step.options and sent.response not in at.step.options:
            raise Refusal("response: it is not one of this step's options.")
        text = sent.response if at.step.asks else ""
        self._log(db, active, sent)
        if at.block.role == "about":
            try:
                text = _as_stored(active.study, at.block.questions[len(at.responses)], text)
            except BadNumber as problem:
                view = {**at.step.view, "problem": str(problem)}
                return self._show(db, active, identity, sent) | {"view": view}
        active.submit(db, sent.step, Answer(text, sent.rt_ms, sent.input, sent.interrupted))
        earnings.settle_if_done(db, active, at.block)
        if (at.block.name, at.step.name, text) == (DEBRIEF, DATA_USE.name, ERASE):
            active, identity = self._erase(db, active), None
        return self._show(db, active, identity, sent)

    def stop(self, db: Database, visit: Visit) -> Screen:
        """Ends the tasks early, and keeps the responses."""
        active, identity = self._under_way.get(db, visit.token)
        self._log(db, active, visit)
        _credit(db, active)
        active.stop(db)
        if not active.session.completed:
            give_up_place(db, active.session.id)
        return self._show(db, active, identity, visit)

    def withdraw(self, db: Database, visit: Visit) -> Screen:
        active, identity = self._under_way.get(db, visit.token)
        if active.session.status != "withdrawn":
            _credit(db, active)
            active, identity = self._erase(db, active), None
        return self._show(db, active, identity, visit)

    def _arrive(self, db: Database, visit: Visit, *, consenting: bool) -> Screen:
        study = self._linked_study(db, visit)
        # A link that leads nowhere is answered in the language of the plain address.
        spoken = study or self._linked_study(db, visit.model_copy(update={"link": {}}))
        words = spoken.words if spoken else ENGLISH
        with speaking(words):
            screen = self._admit(db, visit, study, consenting) if study else screens.shut("unknown")
        # Every page begins by arriving, so no response needs to carry the words.
        return {"words": words.for_browser()} | screen

    def _admit(self, db: Database, visit: Visit, study: Study, consenting: bool) -> Screen:
        pilot = self._is_pilot(visit)
        identity = None if pilot else _identity(db, study, visit)
        known = recruiting.session_of(db, study.name, identity) if identity else None
        if held := self._held(db, visit, study, identity, known):
            return self._welcome_back(db, visit, held)
        if identity and known:
            if not _proves(db, visit, study, identity, known):
                return screens.return_code(study, wrong="resume" in visit.link)
            tokens.bind(db, visit.token, known)
            return self._welcome_back(db, visit, known)
        places = self._arrivals.seen_from(visit.address, places_in(db, study, pilot=pilot))
        if not pilot and (barred := _barred(db, study, identity, places)):
            return barred
        # A new version, with other words, may have been saved while they were reading.
        if not consenting or visit.consent not in (None, study.id):
            form = screens.consent(study, pilot=pilot)
            return screens.with_way_back(form, study, "declined", identity)
        session = sessions.create_session(
            db,
            study.id,
            "human",
            sessions.next_player(db, study.id, "pilot-" if pilot else "P"),
            list_number=places.next_list(study),
            pilot=pilot,
            code=recruiting.new_code(),
            details={
                **agreement(study.spec.consent, visit.ticked),
                "device": visit.device,
                WATCHED: is_watched(study.spec),
            },
        )
        tokens.bind(db, visit.token, session)
        self._arrivals.note(session.id, visit.address)
        if identity:
            recruiting.remember(db, study.name, identity, session.id)
        return self._show(db, ActiveSession(study, session), identity, visit)

    def _is_pilot(self, visit: Visit) -> bool:
        return self.pilots_only or "pilot" in visit.link

    def _linked_study(self, db: Database, visit: Visit) -> Study | None:
        if "pilot" in visit.link:
            key = visit.link["pilot"]
            row = db.execute("select id from studies where pilot_key = ?", [key]).fetchone()
            return self._study(db, row[0]) if row else None
        wanted = visit.link.get("study", self.default)
        for name, recruitment in recruiting.recruitments(db).items():
            if wanted in (name, link_code(name)):
                return self._study(db, recruitment.study)
        return None

    def _held(
        self,
        db: Database,
        visit: Visit,
        study: Study,
        identity: Identity | None,
        known: Session | None,
    ) -> Session | None:
        """The session of the visitor's token. `known` is that of their id or code."""
        if (held := tokens.holder(db, visit.token)) is None:
            return None
        # A bare link leads to whatever is being served, which a restart may have changed.
        under_way = held.status == "active" and "study" not in visit.link
        other_study = self._study(db, held.study).name != study.name and not under_way
        if other_study or held.pilot != self._is_pilot(visit) or (identity and known != held):
            raise SomebodyElse("This browser last held another session.")
        return held

    def _welcome_back(self, db: Database, visit: Visit, session: Session) -> Screen:
        active = ActiveSession.load(db, self._study(db, session.study), session)
        # Their version may not be the one that the link leads to now.
        words = {"words": active.study.words.for_browser()}
        if _came_too_late(db, active):
            return _too_late(db, active) | words
        if visit.loaded and active.position is not None:
            gap = datetime.now(UTC) - datetime.fromisoformat(session.seen_at)
            block = active.position.block.name
            gap_ms = gap.total_seconds() * 1000
            sessions.add_event(db, session.id, block, "resume", gap_ms, visit.device)
            sessions.touch(db, session.id)
        return self._show(db, active, recruiting.identity_of(db, session.id), visit) | words

    def _study(self, db: Database, study_id: int) -> Study:
        if study_id not in self._studies:
            self._studies[study_id] = load_study(db, study_id)
        return self._studies[study_id]

    def _log(self, db: Database, active: ActiveSession, visit: Visit) -> None:
        if (at := active.position) is not None:
            for event in visit.events:
                if event.kind in BROWSER_SIGNS and not active.session.details.get(WATCHED):
                    continue
                sessions.add_event(db, active.session.id, at.block.name, event.kind, event.ms)

    def _erase(self, db: Database, active: ActiveSession) -> ActiveSession:
        self.erased = True
        self._under_way.forget(active.session)
        return ActiveSession(active.study, sessions.erase(db, active.session.id))

    def _show(
        self, db: Database, active: ActiveSession, identity: Identity | None, visit: Visit
    ) -> Screen:
        if (screen := screens.current(active)) is None:
            with speaking(active.study.words):
                end = screens.ending(active, identity or _identity(db, active.study, visit))
            return end | {"view": end["view"] | earnings.shown(db, active)}
        if identity and identity.source != "code" and identity.guessable:
            return screen | {"resume_code": active.session.code}
        return screen


def _as_stored(study: Study, question: Question, typed: str) -> str:
    with speaking(study.words):
        return question.stored(typed) if isinstance(question, NumberQuestion) else typed


def _proves(db: Database, visit: Visit, study: Study, identity: Identity, known: Session) -> bool:
    """Whether a browser that is new to a session has shown something that only its owner has."""
    by_code = study.spec.recruiting.entry == "code"
    if by_code and recruiting.is_entry_code(db, study.name, identity.value):
        return True
    own_code = recruiting.as_issued(visit.link.get("resume", ""))
    return not identity.guessable or own_code == known.code


def _came_too_late(db: Database, active: ActiveSession) -> bool:
    """Whether others took the last places between somebody's consent and their first answer."""
    if active.session.pilot or active.position is None or active.position.index > 0:
        return False
    return places_in(db, active.study).fill(recruiting.cap_for(db, active.study))


def _too_late(db: Database, active: ActiveSession) -> Screen:
    with speaking(active.study.words):
        return _no_place("full", active.study, recruiting.identity_of(db, active.session.id))


def _no_place(reason: str, study: Study, identity: Identity | None) -> Screen:
    return screens.with_way_back(screens.shut(reason), study, "full", identity)


def _credit(db: Database, active: ActiveSession) -> None:
    """Somebody who leaves keeps their bonus, and after the last item the completion code too."""
    earnings.settle(db, active)
    if screens.earned_code(active):
        db.execute(
            "update sessions set details = json_set(details, '$.completed', json('true')) "
            "where id = ?",
            [active.session.id],
        )
        [active.session] = sessions.find_sessions(db, "id = ?", active.session.id)


def _identity(db: Database, study: Study, visit: Visit) -> Identity | None:
    settings = study.spec.recruiting
    if settings.entry == "code":
        code = recruiting.plain_code(visit.link.get("code", ""))
        if not recruiting.is_entry_code(db, study.name, code):
            code = recruiting.as_issued(code)
        return Identity("code", code) if code else None
    given = {name.casefold(): value.strip() for name, value in visit.link.items()}
    for parameter in settings.id_parameters:
        value = given.get(parameter.casefold(), "")
        # An unfilled placeholder, as in {{%PROLIFIC_PID%}}, would make everybody one person.
        if value and not set(value) & set("%{}\ufffd"):
            return Identity(parameter, value)
    return None


def _barred(db: Database, study: Study, identity: Identity | None, places: Places) -> Screen | None:
    """What stands between a newcomer and the consent form, if anything."""
    if study.stand_ins:
        return _no_place("paused", study, identity)
    entry = study.spec.recruiting.entry
    # Asked for even when the study is shut, since a code may bring somebody back to their session.
    if entry == "code" and not (
        identity and recruiting.is_entry_code(db, study.name, identity.value)
    ):
        return screens.entry_code(study, wrong=identity is not None)
    recruitment = recruiting.recruitments(db)[study.name]
    if recruitment.state != "open":
        return _no_place(recruitment.state, study, identity)
    cap = recruiting.cap_of(recruitment, study)
    if cap is not None and places.taken.total() + places.reserved >= cap:
        return _no_place("full", study, identity)
    return screens.shut("no_id") if entry == "id" and identity is None else None
