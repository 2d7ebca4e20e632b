"""What has moved or changed since the first release. `aliases` makes the old forms work."""

TABS = {
    "eleusis": {"families": "Rule families", "replay": "Replay"},
    "escaip": {"lengths": "Length and order errors"},
    "ruleshift": {
        "adaptation": "Adaptation",
        "around_the_shift": "Around the shift",
        "what_they_said": "What they said",
    },
}
"""The titles of the released tabs, by task and function."""

MOVED = {
    "analysis.figures.shift": "experiment.tasks.ruleshift.results.figures",
    "analysis.results": "analysis.report.results",
    "analysis.contrasts": "analysis.report.contrasts",
    "analysis.scopes": "analysis.report.scopes",
    "analysis.sentences": "analysis.report.sentences",
    "analysis.unreadable": "analysis.report.unreadable",
    "analysis.dashboard.blocks": "analysis.documents.blocks",
    "analysis.export.findings": "analysis.documents.findings",
    "analysis.export.stills": "analysis.export.images",
    "analysis.lab.protocol": "analysis.documents.protocol",
    "analysis.summary": "analysis.documents.summary",
    "analysis.evidence": "analysis.report.score_set",
    "analysis.figures.cast": "analysis.figures.looks",
    "analysis.lab.links": "experiment.lab.links",
    "analysis.lab.roster": "experiment.lab.roster",
    "analysis.lab.tallies": "experiment.lab.tallies",
    "analysis.lab.versions": "experiment.lab.versions",
    "analysis.lab.walkthrough": "experiment.lab.walkthrough",
    "analysis.lab.withdrawal": "experiment.lab.withdrawal",
    "experiment.participants.desk": "experiment.participants.experimenter",
    "experiment.players.background": "experiment.players.jobs.background",
    "experiment.players.chat": "experiment.players.client.chat",
    "experiment.players.claims": "experiment.players.jobs.claims",
    "experiment.players.completions": "experiment.players.client.completions",
    "experiment.players.conversation": "experiment.players.client.conversation",
    "experiment.players.endpoint": "experiment.players.client.endpoint",
    "experiment.players.model_run": "experiment.players.jobs.model_run",
    "experiment.players.plans": "experiment.players.jobs.plans",
    "experiment.players.runner": "experiment.players.jobs.runner",
    "experiment.players.scripted": "experiment.players.baselines",
    "experiment.players.setbacks": "experiment.players.client.failures",
    "experiment.players.standing": "experiment.players.jobs.standing",
    "pages.results.cards": "experiment.tasks.eleusis.results.cards",
    "pages.server": "yoked.web",
    "pages.server.access": "experiment.lab.access",
    "pages.server.api": "yoked.web.api",
    "pages.server.committer": "experiment.participants.committer",
    "pages.server.downloads": "yoked.web.downloads",
    "pages.server.front": "yoked.web.front",
    "pages.server.requests": "yoked.web.requests",
    "pages.server.sign_in": "yoked.web.sign_in",
    "pages.server.site": "pages.site",
    "pages.server.worker": "analysis.worker",
    "yoked.commands": "yoked.cli",
    "yoked.commands.backup": "yoked.cli.backup",
    "yoked.commands.bank": "yoked.cli.bank",
    "yoked.commands.codes": "yoked.cli.codes",
    "yoked.commands.compare": "yoked.cli.compare",
    "yoked.commands.dataset": "yoked.cli.dataset",
    "yoked.commands.demo": "yoked.cli.demo",
    "yoked.commands.export": "yoked.cli.export",
    "yoked.commands.imports": "yoked.cli.imports",
    "yoked.commands.run": "yoked.cli.run",
    "yoked.commands.serve": "yoked.cli.serve",
    "yoked.commands.simulate": "yoked.cli.simulate",
    "yoked.commands.study": "yoked.cli.study",
    "yoked.commands.withdraw": "yoked.cli.withdraw",
    "yoked.options": "yoked.cli.options",
    "yoked.running": "yoked.cli.progress",
    "yoked.server": "yoked.cli.serving",
}
"""Released modules, and where each is now."""

RENAMED = {
    **{
        f"pages.results.{task}": {
            name: f"pages.results.released:MODULES.{task}.{name}" for name in ("TABS", *tabs)
        }
        for task, tabs in TABS.items()
    },
    **{
        f"analysis.dashboard.{task}": {
            name: f"analysis.released_views:MODULES.{task}.{name}" for name in ("TASK", *tabs)
        }
        | {name: f"analysis.views.answers:{name}" for name in ("MOST_QUOTES", "LONGEST_QUOTE")}
        for task, tabs in TABS.items()
    },
    "experiment.tasks.ruleshift.lexicon": {
        "features": "experiment.tasks.ruleshift.released:features",
        "nouns": "experiment.tasks.ruleshift.released:nouns",
        "words_by_initial": "experiment.tasks.ruleshift.released:words_by_initial",
    },
    "experiment.tasks.ruleshift.wording": {
        "practice": "experiment.tasks.ruleshift.practice:practice",
        "CLOSING": "experiment.tasks.ruleshift.released:CLOSING",
        "COMPREHENSION": "experiment.tasks.ruleshift.released:COMPREHENSION",
        "PRACTICE_OVER": "experiment.tasks.ruleshift.released:PRACTICE_OVER",
    },
    "experiment.tasks.eleusis.vocabulary": {
        "Phrase": "experiment.tasks.eleusis.released:Phrase",
        "TOPICS": "experiment.tasks.eleusis.released:TOPICS",
        "Topic": "experiment.tasks.eleusis.phrases:Topic",
    },
    "analysis.dataset": {"played_items": "analysis.released:played_items"},
    "analysis.dashboard.lens": {
        "Lens": "analysis.released:Lens",
        "NOTHING": "analysis.dashboard.tables:NOTHING",
        "main_key": "analysis.released:main_key",
    },
    "analysis.dashboard.snapshots": {
        "LONGEST_REST": "analysis.released:LONGEST_REST",
        "QUICK_SECONDS": "analysis.released:QUICK_SECONDS",
        "REST": "analysis.released:REST",
        "Snapshot": "analysis.released:Snapshot",
        "Stamp": "experiment.store.changes:Stamp",
        "Trials": "analysis.opened:DrawnTrials",
        "current": "analysis.released:current",
        "reading": "experiment.store.database:reading",
        "refresh": "analysis.released:refresh",
        "stamp": "analysis.released:stamp",
    },
    "analysis.dashboard.task": {"across_facets": "analysis.released_views:across_facets"},
    "analysis.dashboard.tables": {
        "estimate": "analysis.report.sentences:estimate",
        "result_notes": "analysis.released:result_notes",
    },
    "analysis.documents.blocks": {"Cards": "experiment.tasks.eleusis.results.cards:Cards"},
    "analysis.export.cells": {"rows": "analysis.released:rows"},
    "analysis.export.contents": {
        "Contents": "analysis.released:Contents",
        "SIMULATED": "analysis.opened:SIMULATED",
    },
    "analysis.export.figures": {"write_stills": "analysis.export.figures:write_images"},
    "analysis.export.markup": {
        "Sheet": "analysis.released:Sheet",
        "as_latex": "analysis.released:as_latex",
        "as_markdown": "analysis.released:as_markdown",
        "latex": "analysis.documents.latex:escape",
        "markdown": "analysis.documents.markdown:escape",
        "markdown_table": "analysis.released:markdown_table",
        "one_line": "analysis.documents.text:one_line",
    },
    "analysis.export.pack": {"write_stills": "analysis.export.figures:write_images"},
    "analysis.export.prose": {
        "Section": "analysis.documents.blocks:Section",
        "as_text": "analysis.documents.text:as_text",
        **{name: f"analysis.report.sentences:{name}" for name in ("joined", "listed", "span")},
    },
    "analysis.export.results": {
        name: f"analysis.documents.results:{name}"
        for name in ("by_facet", "facets_of", "flagged_note", "heading", "headlines", "in_words")
    }
    | {name: f"analysis.released:{name}" for name in ("main_of", "result_sheets")},
    "analysis.export.sample": {"people": "analysis.export.participants:people"},
    "analysis.export.sensitivity": {"SIMULATIONS": "analysis.released:SIMULATIONS"},
    "analysis.export.tables": {"Table": "analysis.export.tables:TidyTable"},
    "analysis.figures.looks": {
        "Cast": "analysis.figures.looks:Looks",
        "read_cast": "analysis.figures.looks:read_looks",
    },
    "analysis.figures.results": {"facet_label": "analysis.released:facet_label"},
    "analysis.figures.selection": {"counted_players": "analysis.report.score_set:counted_players"},
    "analysis.lab.monitor": {
        "Snapshot": "analysis.lab.monitor:Monitor",
        "snapshot": "analysis.lab.monitor:monitor",
    },
    "analysis.report.score_set": {
        "Evidence": "analysis.report.score_set:ScoreSet",
        "study_evidence": "analysis.report.score_set:study_scores",
    },
    "analysis.report.sentences": {"by_sentence": "analysis.released:by_sentence"},
    "experiment.files.tables": {"Table": "experiment.files.tables:FileTable"},
    "experiment.importers.planning": {"Plan": "experiment.importers.planning:ImportedRun"},
    "experiment.importers.snapshots": {"snapshot": "experiment.released:snapshot"},
    "experiment.importers.storing": {"store_plans": "experiment.released:store_plans"},
    "experiment.importers.tables": {"Cells": "experiment.released:Cells"},
    "experiment.participants.experimenter": {
        "Desk": "experiment.participants.experimenter:Experimenter",
        "UnknownToken": "experiment.participants.tokens:UnknownToken",
    },
    "experiment.participants.committer": {"RETRY_SECONDS": "experiment.released:RETRY_SECONDS"},
    "experiment.players.jobs.plans": {
        "CHARACTERS_PER_TOKEN": "experiment.store.exchanges:CHARACTERS_PER_TOKEN",
        "TOKENS_PER_MESSAGE": "experiment.released:TOKENS_PER_MESSAGE",
        "counted": "experiment.released:counted",
    },
    "experiment.protocol": {"Block": "experiment.protocol:SessionBlock"},
    "experiment.session": {"Sitting": "experiment.session:ActiveSession"},
    "experiment.tasks.eleusis.moves": {
        "read_marks": "experiment.tasks.eleusis.predictions:read_marks"
    },
    "experiment.tasks.escaip.task": {"HOW_TO_REPLY": "experiment.released:HOW_TO_REPLY"},
    "analysis.dashboard.replay": {
        "LONGEST_REPLY": "analysis.views.records:LONGEST_REPLY",
        "Record": "analysis.released_views:Record",
    },
    "experiment.tasks.ruleshift.results.figures": {
        name: f"analysis.figures.curves:{name}" for name in ("MOST_BANDS", "SHADING")
    },
    "experiment.files.numbers": {"MISSING": "experiment.files.numbers:_MISSING"},
    "yoked.web.front": {"STAGE": "pages.participant:STAGE"},
    "pages.results.markup": {"html": "analysis.documents.html:fragment"},
    "pages.lab.parts": {"file_link": "pages.researcher:file_link"},
    "yoked.cli.study": {"open_door": "yoked.cli.study:open_recruiting"},
}
"""Released names, by the module that had them (as it is called now), and what each is now. The
module itself may be gone."""

_LENS, _CAST, _CONTENTS = {"lens": "selection"}, {"cast": "looks"}, {"contents": "opened"}
_EXPORTS = (
    "checklist",
    "codebook",
    "materials",
    "methods",
    "participants",
    "readme",
    "sample",
    "sensitivity",
    "tables",
)
KEYWORDS = {
    **{f"analysis.dashboard.{name}": _LENS for name in ("overview", "tables")},
    **{
        f"analysis.figures.{name}": _CAST
        for name in ("bars", "canvas", "items", "lines", "results", "rows", "times")
    },
    **{f"analysis.export.{name}": _CONTENTS for name in _EXPORTS},
    "analysis.documents.text": {"sections": "blocks"},
    "analysis.export.pack": _CONTENTS | {"stills": "images"},
    "analysis.released": _LENS,
    "analysis.released_views": _LENS,
    "analysis.report.scopes": {"evidence": "score_set"},
    "experiment.participants.screens": {"sitting": "active"},
    "experiment.players.baselines": {"sitting": "active"},
}
"""Released names of arguments, by the module whose functions have them, and what each is now."""

FIELDS = {
    "analysis.documents.blocks": {"Section": {"paragraphs": "blocks"}},
    "analysis.report.scopes": {"Scope": {"evidence": "score_set"}},
    "experiment.participants.committer": {"Committer": {"desk": "experimenter"}},
    "experiment.tasks.eleusis.deck": {
        "Card": {"color": "suit"},
        "Deck": {"colors": "suits"},
        "Mainline": {"colors": "suits"},
    },
    "experiment.tasks.eleusis.vocabulary": {"Part": {"clause": "template"}},
    "pages.site": {"Site": {"desk": "experimenter"}},
}
"""The same for the fields of records, by module and class."""

TUPLES = {
    "analysis.documents.blocks": {"Section": "title paragraphs"},
    "analysis.report.contrasts": {"Adjusted": "p family_size"},
    "experiment.importers.logs.samples": {"Message": "role text generated"},
    "experiment.tasks.eleusis.moves": {"Move": "kind card rule fault"},
    "experiment.tasks.eleusis.vocabulary": {"Part": "expression clause load reads_card"},
}
"""Dataclasses that were released as named tuples, and the fields that they unpack to."""
