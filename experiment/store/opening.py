"""Opens the study that a user names, at the terminal or in Python."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from experiment.scoring import moved_in_words, not_scored_again, update_scores
from experiment.store.database import Store
from experiment.store.studies import find_study, intended_study, save_study, stored_studies
from experiment.study.design import Study
from experiment.study.language_notes import gaps_warning


@contextmanager
def open_study(
    db: Path, choice: str | Study | None, *, write: bool, say: Callable[[str], None]
) -> Iterator[tuple[Store, Study]]:
    """The study, with its scores up to date. Only `write` creates it or its database."""
    with Store(db, create=write) as store:
        # Reading a study file and dealing its lists is slow, so nobody is kept waiting for that.
        with store.reading() as connection:
            before = stored_studies(connection)
            find = intended_study if write else find_study
            study = choice if isinstance(choice, Study) else find(connection, choice)
        if not study.id:
            with store.writing() as connection:
                study = save_study(connection, study)
        versions = [
            each.label for each in before if each.name == study.name and each.id != study.id
        ]
        if study.label in versions:
            named = choice if isinstance(choice, str) else "This study"
            say(
                f"{named} replaces the stored {study.label}, which said something else and had "
                "no real data. Its pilots and simulated people are set aside."
            )
        if others := [label for label in versions if label != study.label]:
            say(f"Using {study.label}. Its data is kept apart from {', '.join(others)}.")
        if write and (warning := gaps_warning(study)):
            say(warning)
        moved = moved_in_words(study, update_scores(store, study))
        for sentence in moved + ([] if write else not_scored_again(study)):
            say(sentence)
        yield store, study
