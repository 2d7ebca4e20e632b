"""One import, all or nothing: it reads and checks everything, and only then writes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.importers.batch import Batch, Options, refuse_all
from experiment.importers.catalogue import Catalogue
from experiment.importers.merging import merge_runs
from experiment.importers.packs import PACK, STUDY, packed_study
from experiment.importers.planning import ImportedRun, check_batch, plan_runs
from experiment.importers.sites.matching import merged_already
from experiment.importers.sites.merge import merge_site
from experiment.importers.sites.opening import (
    FIRST_PACK,
    is_database,
    one_file,
    other_site,
    refuse_if_merged,
)
from experiment.importers.sources import Found, find_sources, read_sources
from experiment.importers.staging import MAX_RUNS
from experiment.importers.storing import store_runs
from experiment.importers.summary import Summary, summarise
from experiment.importers.tables import check_options
from experiment.scoring import update_scores
from experiment.store.database import Store, reading
from experiment.store.scratch import scratch_folder
from experiment.store.studies import intended_study, load_study, stored_studies
from experiment.study.design import Study


def import_files(
    database: Path,
    choice: str | None,
    paths: Sequence[Path],
    options: Options,
    dry_run: bool,
    shown: Mapping[Path, Path] | None = None,
    checked: Callable[[Summary], object] | None = None,
) -> Summary:
    """Imports tables, logs and paper packs into the study that `choice` names, as `--study` does.
    With a site among the options, it merges that site's database or pack.

    The database is neither made nor locked unless there is something to store. `shown` gives what
    the user knows a temporary file as. `checked` is given the preview before anything is stored.
    """
    check_options(options)
    names = dict(shown or {})
    if options.site is not None:
        try:
            return _merge(database, choice, paths, options, dry_run, names, checked)
        except Refusal as refusal:
            raise Refusal(_renamed(names, str(refusal))) from refusal
    with scratch_folder("yoked-import-") as scratch:
        try:
            for path in paths:
                refuse_if_merged(path, database)
            sources = list(find_sources(paths, scratch))
            names = dict(source.zipped for source in sources if source.zipped) | names
            summary, catalogue, plans = _check(database, choice, sources, options)
        except Refusal as refusal:
            raise Refusal(_renamed(names, str(refusal))) from refusal
    summary = summary.naming(partial(_renamed, names))
    if checked:
        checked(summary)
    if dry_run or not plans:
        return summary
    with Store(database) as store:
        study, import_id = store_runs(store, plans, catalogue)
        with store.reading() as db:
            study = load_study(db, study.id)  # With the items that came along.
        update_scores(store, study)
    return replace(summary, study=study.label, stored=True, id=import_id)


def _merge(
    database: Path,
    choice: str | None,
    paths: Sequence[Path],
    options: Options,
    dry_run: bool,
    names: Mapping[Path, Path],
    checked: Callable[[Summary], object] | None,
) -> Summary:
    if options != Options(site=options.site):
        raise Refusal("--site merges a database or a pack whole, and takes no option for its rows.")
    path, batch = one_file(paths, database), Batch()
    batch.formats[str(names.get(path, path))] = "a site's database" if is_database(path) else PACK

    def import_into(empty: Path) -> None:
        batch.note(FIRST_PACK)
        import_files(empty, None, [path], Options(), dry_run=False)

    with other_site(path, import_into) as other:
        return merge_site(database, choice, other, options.site or "", batch, dry_run, checked)


def _renamed(names: Mapping[Path, Path], text: str) -> str:
    for real, known_as in names.items():
        text = text.replace(str(real), str(known_as))
    return text


def _check(
    database: Path, choice: str | None, sources: Sequence[Found], options: Options
) -> tuple[Summary, Catalogue, list[ImportedRun]]:
    with reading(database, or_empty=True) as db:
        study = _study(db, choice, sources)
        others = [] if study.id else [stored.label for stored in stored_studies(db)]
    catalogue = Catalogue(study)
    batch = read_sources(sources, options, catalogue)
    if len(batch.runs) > MAX_RUNS:
        raise Refusal(
            f"These files hold more than the limit of {MAX_RUNS:,} people and runs. Import them "
            "in parts."
        )
    check_batch(batch)
    if others:
        batch.note(
            f"This study differs from {', '.join(others)}, so it is stored as a study or version "
            "of its own."
        )
    with reading(database, or_empty=True) as db:
        merges = merge_runs(db, study, list(batch.runs.values()))
        new = [merge.run for merge in merges if merge.session is None]
        refuse_all(list(merged_already(db, study.id, new)), "They would be counted twice.")
    plans = plan_runs(merges, catalogue, batch, options)
    return summarise(study.label, False, batch, merges, plans), catalogue, plans


def _study(db: Database, choice: str | None, sources: Sequence[Found]) -> Study:
    """The chosen study, or else the packs'. A trial table alone gives way to one that is stored."""
    packs = [s.pack for s in sources if s.pack and (s.pack.whole or not stored_studies(db))]
    files = [pack.folder / STUDY for pack in packs if (pack.folder / STUDY).is_file()]
    if choice or not files:
        return intended_study(db, choice)
    if len({file.read_bytes() for file in files}) > 1:
        raise Refusal(
            f"{files[0]} and another pack's study differ. Import the packs one at a time, or "
            "name one study for all with --study."
        )
    return packed_study(db, files[0])
