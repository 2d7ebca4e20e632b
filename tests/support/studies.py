"""Small studies for tests."""

from experiment.store.studies import save_study
from experiment.study.files import parse_study

ONE_SCENARIO = "[tasks.ruleshift]\npool = 3\nper_list = 1\n"
BARE = f"{ONE_SCENARIO}practice = false\n[comprehension]\nattempts = 0\n"


def stored(store, tables, top="lists = 3"):
    """A study with these TOML tables, saved in the store."""
    study = parse_study(f'name = "test"\n{top}\n{tables}', store.path.parent)
    with store.writing() as db:
        return save_study(db, study)
