"""Files to import, and what an import left in the database."""

import csv
import sqlite3
from contextlib import closing

from analysis.dataset import load_dataset
from experiment.banks import shipped_items
from experiment.importers.batch import Options
from experiment.importers.importing import import_files
from experiment.store.database import Store
from experiment.store.studies import find_study

HEADER = ("player", "kind", "item", "trial", "response")
SMALL = 'name = "small"\nlists = 2\n[tasks.ruleshift]\npool = 2\nper_list = 2\n'

PUZZLES = [item.row for item in shipped_items("escaip")[:3]]
SCENARIO = shipped_items("ruleshift")[0].row


def trials_of(scenario):
    """Straight from the bank's row, which is what other people would run."""
    return [trial for phase in (1, 2, 3) for trial in scenario[f"phase{phase}_trials"]]


def perfect(player, scenario=SCENARIO, kind="human"):
    trials = enumerate(trials_of(scenario), 1)
    return [(player, kind, scenario["scenario_id"], n, t["correct_answer"]) for n, t in trials]


class Bench:
    """A folder with a database in it."""

    def __init__(self, folder):
        self.folder = folder
        self.db = folder / "yoked.db"
        self.study = str(self.file("small.toml", SMALL))

    def file(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    def table(self, rows, header=HEADER, name="responses.csv"):
        path = self.file(name, "")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
        return path

    def take(self, *paths, dry_run=False, **options):
        return import_files(self.db, self.study, paths, Options(**options), dry_run)

    def rows(self, sql, *values):
        with closing(sqlite3.connect(self.db, isolation_level=None)) as db:
            return db.execute(sql, values).fetchall()

    def responses(self):
        return self.rows(
            "select player, run, item, trial, response from responses "
            "join sessions on sessions.id = session where item is not null "
            "order by player, run, step"
        )

    def dump(self):
        with closing(sqlite3.connect(self.db)) as db:
            return list(db.iterdump())

    def dataset(self):
        with Store(self.db) as store, store.reading() as db:
            return load_dataset(db, find_study(db, None))
