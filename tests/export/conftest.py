"""One small study, with awkward text and planted secrets, exported once."""

import csv
import json
import re
from dataclasses import dataclass
from pathlib import Path

import pytest

from analysis.export.folder import replacing
from analysis.export.pack import fill
from analysis.released import Contents
from experiment import DATA
from experiment.participants.experimenter import Experimenter
from experiment.participants.messages import Visit
from experiment.players.baselines import play, run_baseline, simulate_people
from experiment.session import ActiveSession, Answer
from experiment.store.database import Store
from experiment.store.sessions import add_event, decide, erase, find_sessions
from experiment.store.studies import find_study, pilot_key
from tests.support.chat_server import ChatServer, completion, error, first_option
from tests.support.command import yoked
from tests.support.studies import stored

COMPLETION, LINK = "C0MPL3T3", "https://panel.example/done?credit_token=t0k3n77&cc="
KEY, LOGIN, ACCOUNT = "sk-planted-0123456789", "planted-password", "acct-planted-99"
MODEL = "=m_1 & <b>|50%"
STUDY = f"""
# The code is {COMPLETION}, and the lab's own is comment-secret-5.
[tasks.ruleshift]
items = ["T1_S001", "T1_S002"]
per_list = 2
practice = false
[tasks.escaip]
pool = 2
per_list = 2
practice = false
[comprehension]
attempts = 0
[[demographics]]
name = "status"
text = "Do you study?"
options = ["Yes", "No"]
[[closing]]
name = "remark"
text = "Any remarks?"
[debrief]
text = "Thank you. Enter {COMPLETION} at {LINK}{COMPLETION}."
[exclusions]
max_away_seconds = 45
[completion]
code = "{COMPLETION}"
return_url = "{LINK}{{code}}"
"""
PHASE_2 = {"P0001": "RRRRRRRRRR", "P0002": "wwRwRRRRRR", "P0003": "wRwRwRwRwR"}
"""Right and wrong after the shift. By the definition their RALs are 0, 3 and 10."""
AWKWARD = [
    *["=1+1", "+a", "-3", "@b", " =c", "\t=d", "'=e", "'plain", "＝f", "\u3000=g", "#N/A"],
    *["NA", "", " ", "null", "007", "1e5", 'a "b", c\\', "a\nb", "a\rb", "a\r\nb", "a\0b"],
    *["␀! ␀. ␀r", "\x01\x1b_x0041_", "日本語 עברית 😀", "a\u2028b"],
]
_ROWS = map(json.loads, (DATA / "banks" / "ruleshift.jsonl").read_bytes().splitlines())
SCENARIOS = {row["scenario_id"]: row for row in _ROWS}


@dataclass(frozen=True)
class Exported:
    db: Path
    folder: Path
    secrets: list

    def text(self, name):
        return (self.folder / name).read_bytes().decode()

    def rows(self, level, **wanted):
        rows = read_csv(self.folder / f"data/level-{level}_data.csv")
        return [row for row in rows if wanted.items() <= row.items()]


def read_csv(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def export(db, folder):
    """As the command does with --html-only, without the cost of a new process."""
    with Store(db) as store, replacing(folder) as new, store.reading() as connection:
        return fill(new, Contents(connection, find_study(connection, None)), images=False)


def arrive(db, study, number, **link):
    visit = Visit(token=f"planted-token-{number}-" + "x" * 12, link=link, device="computer")
    Experimenter(study.name).start(db, visit)
    return ActiveSession(study, find_sessions(db, "1")[-1]), visit.token


def scripted(pattern, remark):
    def respond(at):
        if at.block.scored and at.block.task == "ruleshift":
            row, done = SCENARIOS[at.block.item.id], len(at.responses)
            trial = [t for phase in "123" for t in row[f"phase{phase}_trials"]][done]
            right = trial["correct_answer"]
            wrong = next(option for option in at.step.options if option != right)
            return Answer(right if f"RRRRR{pattern}RRR"[done] == "R" else wrong, 800.5, "mouse")
        return Answer(next(iter(at.step.options), remark if at.step.name else "bcd"), 900)

    return respond


def type_awkwardly(db, active):
    """Gives each awkward text as a trial's response, and leaves part-way through an item."""
    texts = list(AWKWARD)
    while texts:
        at = active.position
        active.submit(db, at.index, Answer(texts.pop(0) if at.block.scored else "", 700))


def people(db, study):
    secrets = [pilot_key(db, study.id)]
    for number, pattern in enumerate(PHASE_2.values(), 1):
        recruit = f"5f3a{number}prolific0id"
        active, token = arrive(db, study, number, PROLIFIC_PID=recruit)
        secrets += [recruit, token, active.session.code]
        remark = f"I am {recruit}, with code {active.session.code}." if number == 1 else "NA"
        play(db, active, scripted(pattern, remark))
    add_event(db, active.session.id, "closing", "away", 46_000)
    decide(db, active.session.id, excluded=True, reason=f"-twin of {secrets[1]}")
    type_awkwardly(db, arrive(db, study, 4)[0])
    withdrew, _ = arrive(db, study, 5)
    play(db, withdrew, scripted("R" * 10, "withdrawn-words"))
    erase(db, withdrew.session.id)
    pilot, _ = arrive(db, study, 6, pilot=secrets[0])
    play(db, pilot, scripted("R" * 10, "pilot-words"))
    return [*secrets, "P0005", "withdrawn-words", pilot.session.player, "pilot-words"]


def chat(request):
    if request.number == 2:
        return error(429, f"Slow down, {ACCOUNT}.", {"Retry-After": "0"})
    reply = completion(request, first_option(request))
    reply.body["model"] = "/srv/planted-folder/weights.gguf"
    return reply


@pytest.fixture(scope="session")
def pack(tmp_path_factory):
    home = tmp_path_factory.mktemp("export")
    with Store(home / "yoked.db") as store:
        study = stored(store, STUDY, "lists = 2")
        with store.writing() as db:
            secrets = people(db, study)
            times = [time for (time,) in db.execute("select answered_at from responses")]
        simulate_people(store, study, 1, seed=7)
        run_baseline(store, study, "random", 2)
    with ChatServer(chat) as server:
        url = re.sub("//", f"//lab:{LOGIN}@", server.url)
        settings = ["--model", MODEL, "--base-url", url, "--runs", 2, "--temperature", 0.5]
        yoked("run", *settings, cwd=home, OPENAI_API_KEY=KEY)
    yoked("export", "pack", "--html-only", cwd=home)
    secrets += [COMPLETION, "t0k3n77", "comment-secret-5", KEY, LOGIN, ACCOUNT, "planted-folder"]
    return Exported(home / "yoked.db", home / "pack", [*secrets, str(home), times[0], times[-1]])
