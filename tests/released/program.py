"""A program written against the first release. Each part is given a database that it wrote."""

import pickle
from dataclasses import replace

from analysis.contrasts import Adjusted
from analysis.dashboard import ruleshift, snapshots
from analysis.dashboard.lens import Lens
from analysis.dashboard.outline import outline
from analysis.dashboard.replay import Record
from analysis.dataset import counted_sessions, load_dataset, load_trials, played_items
from analysis.evidence import study_evidence
from analysis.export.contents import Contents
from analysis.export.markup import Sheet
from analysis.export.methods import methods
from analysis.export.prose import Section, as_text
from analysis.figures import results, shift
from analysis.figures.cast import read_cast
from analysis.figures.selection import Filter, Selection, counted_players
from analysis.lab.tallies import Tally
from analysis.report import build_report
from analysis.scopes import scopes_of
from experiment.errors import Refusal
from experiment.files.tables import read_table
from experiment.importers.batch import Batch, Options
from experiment.importers.catalogue import Catalogue
from experiment.importers.logs.inspect_ai import read_document
from experiment.importers.logs.samples import Log, Message
from experiment.importers.merging import merge_runs
from experiment.importers.planning import plan_runs
from experiment.importers.snapshots import snapshot
from experiment.importers.sources import find_sources, read_sources
from experiment.importers.storing import store_plans
from experiment.importers.summary import summarise
from experiment.importers.tables import Cells
from experiment.players.endpoint import Endpoint
from experiment.players.plans import Job, Plan, PlannedRun, counted, plan
from experiment.players.settings import ModelSettings
from experiment.players.standing import standings
from experiment.store.database import Store
from experiment.store.sessions import decide, find_sessions, responses_of
from experiment.store.studies import load_study
from experiment.tasks.eleusis.deck import SMALL, Card, Deck, Mainline
from experiment.tasks.eleusis.moves import Move
from experiment.tasks.eleusis.vocabulary import PARTS as RULE_PARTS
from experiment.tasks.eleusis.vocabulary import TOPICS, Part, Phrase

CHOSEN = Filter(baselines=False)


def means(measures):
    return [[(g.name, round(g.mean, 9)) for g in r.groups] for r in measures]


def selections(path):
    with snapshot(database=path) as db:
        dataset = load_dataset(db, load_study(db, 1))
        trials, cast = load_trials(db, dataset.study), read_cast(db, counted_players(dataset))
    report = build_report(dataset, only=["ruleshift:ral"], detail=False)
    lens, late = Lens(path, 1, CHOSEN), trials[trials["trial"] > 3]
    found = [
        [
            each.trials(late, "ruleshift").groupby("who").size().to_dict(),
            means(each.results(report=report)),
            each.dataset.withdrawn,
            each.cast.label("humans"),
        ]
        for each in (pickle.loads(pickle.dumps(Selection(dataset, cast, CHOSEN))), lens.selection)
    ]
    found.append(len(replace(lens.selection, chosen=Filter()).players))
    drawn = lens.selection.trials(trials, "ruleshift")
    figures = [shift.accuracy(drawn, lens.selection), shift.errors(drawn, lens.selection)]
    figures.append(results.scores(lens.selection.results(report), lens.selection))
    found.append([bool(figure.data) for figure in figures])
    scores = study_evidence(dataset)
    scope = next(scopes_of(scores, counted_players(dataset), scores.tasks[0], ()))
    other = replace(scope, evidence=replace(scope.evidence, alpha=0.01))
    return [
        found,
        len(lens.trials("escaip")),
        means(lens.results(["escaip:correct"])),
        other.evidence.alpha,
    ]


def moments(path):
    before, behind = snapshots.refresh(path, 1)
    with Store(path) as store, store.writing() as db:
        decide(db, find_sessions(db, "kind = 'model'")[0].id, excluded=True, reason="a test")
    held = snapshots.current(path, 1) is before, snapshots.stamp(path, 1) == before.stamp
    shown = outline(path, 1)
    after = snapshots.current(path, 1)
    return [
        [behind, *held, shown.behind, shown.stamp == after.stamp, shown.head_count],
        [
            [each.stamp.urgent, each.dataset.players["decision"].count().item()]
            for each in (before, after)
        ],
        [len(after.players), len(after.trials), len(after.held_trials.seen)],
        [means(after.report(("ruleshift:ral",), (), False).measures), len(after.reports)],
    ]


def playing(path):
    with snapshot(path) as db:
        study = load_study(db, 1)
        [person] = [s for s in counted_sessions(db, study) if s.code and s.status == "finished"][:1]
        given, tally = responses_of(db, person.id), Tally(study, person.list)
        tally.catch_up(db, person.id)
    played = list(played_items(study, person, given))
    [cut] = played_items(study=study, session=person, responses=played[0].responses[:1])
    record = Record(session=person, task=study.task(cut.task, ""), played=cut)
    return [
        [(p.task, p.item.id, p.position, [t.correct for t in p.score.trials]) for p in played],
        [len(cut.score.trials), record.texts, record.cell(0).text, record.session.player],
        tally.learned,
    ]


def importing(path):
    file = path.with_name("more.csv")
    file.write_text("player,kind,item,trial,response\nvisitor-3,human,escaip-4e29595a01,1,x\n")
    with Store(path) as store, store.writing() as db:
        study = load_study(db, 1)
        catalogue = Catalogue(study)
        batch = read_sources(list(find_sources([file], path.parent)), Options(), catalogue)
        merges = merge_runs(db, study, list(batch.runs.values()))
        plans = plan_runs(merges, catalogue, batch)
        store_plans(db, study, plans, catalogue)
        try:
            again = store_plans(db, study, plans, catalogue)
        except Refusal as refusal:
            again = str(refusal)
        [new] = find_sessions(db, "player = 'visitor-3'")
        stored = [new.status, new.imported, new.details["sources"], responses_of(db, new.id)]
    summary = summarise(study.label, True, batch, merges, plans)
    [row] = read_table(file, ["player", "kind"], ["run", "condition", "list"]).rows
    cells = Cells(row, {"kind": "Model", "run": "2", "list": "3"})
    return [stored, again, summary.stored, summary.added, cells.who(), cells.run(Batch(), "").facts]


def logs(path):
    sample = {"id": 1, "epoch": 1, "messages": [{"role": "assistant", "content": "x"}]}
    document = {"version": 2, "status": "success", "eval": {"model": "m"}, "samples": [sample]}
    document["plan"] = {"config": {"temperature": 0.7}}
    return [read_document(document, path).temperature, Log("t", "m", [], 0.2).temperature]


def planning(path):
    with snapshot(path) as db:
        job = Job(ModelSettings("stand-in"), Endpoint("http://localhost:1/v1", None), runs=2)
        made = plan(db, load_study(db, 1), job)
    own = Plan("m", 1, [PlannedRun(2, 1)], 40, 12_345, ["there"])
    [model] = standings(path, 1, {})
    return [
        model.player,
        model.finished,
        model.calls_left,
        made.finished,
        made.other_servers,
        own.summary(),
        counted(number=2, noun="run"),
    ]


def prose(path):
    with snapshot(path) as db:
        contents = Contents(db, load_study(db, 1), main_only=True)
        kinds = {type(text).__name__ for _, texts in methods(contents) for text in texts}
        read = [isinstance(contents, Contents), len(contents.trials), len(contents.sessions)]
        read += [[t.name for t in contents.tasks], list(contents.runs_by_player("model"))]
    section = Section(title="Sample", paragraphs=["Nobody took part."])
    sheet = Sheet("Means", ["", "M"], [["People"], ["ann", "1"]], [])
    return [sorted(kinds), read, sheet.rows, as_text(sections=[section]), section.paragraphs]


def constants(path):
    card, line = Card(color="R", value=3), Mainline(values=[1, 2], colors=["R", "B"])
    part = Part(expression="n > 1", clause="the mainline is long", load=1, reads_card=False)
    return [
        [card, card._replace(color="B"), line.then(card), line._replace(colors=["B", "B"]).last],
        [Deck(colors=("B",), values=(1, 2)).cards, replace(SMALL, colors=("R",)).colors],
        [part.clause, RULE_PARTS["value + prev_value <= 7"].clause],
        [TOPICS[5], Phrase("n > K", 1, "more than K", (1, 2)).numbers],
        [ruleshift.TASK, ruleshift.MOST_QUOTES, ruleshift.LONGEST_QUOTE, Adjusted(0.5, 2).p],
    ]


def tuples(path):
    changed = [
        Adjusted(0.5, 2)._replace(family_size=3),
        Message("user", "Hello", False)._replace(text="Bye"),
        Move("play", Card("R", 3))._replace(fault="late"),
        RULE_PARTS["value + prev_value <= 7"]._replace(load=9),
        Section("Sample", ["One."])._replace(paragraphs=["Two."]),
    ]
    return [[[*each], each[-1], len(each), each._asdict(), each._fields] for each in changed]


PARTS = (selections, moments, playing, importing, logs, planning, prose, constants, tuples)
