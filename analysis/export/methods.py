"""The paper's methods, from the study's settings and its record. Their length does not grow with
the number of players: `details` has whatever does."""

from collections.abc import Iterator
from dataclasses import replace

from analysis.documents.blocks import Listing, Section
from analysis.documents.contrasts import contrast_methods
from analysis.documents.results import in_words
from analysis.exclusions import SIGNS
from analysis.export import participants, sample, task_text
from analysis.export.details import details, rules_in_force
from analysis.export.sensitivity import POWER
from analysis.opened import OpenedStudy
from analysis.report.results import PEOPLE, Report
from analysis.report.sentences import joined, level, listed
from experiment import __version__
from experiment.study import assignment, fairness
from experiment.study.design import Study
from experiment.study.language_notes import language_methods
from experiment.words import counted

TO_DO = "Square brackets mark what only the authors can know."
_RESCORED = (
    "The scoring was changed after responses had been stored, and all were scored again. "
    "[State what changed, and why. The checklist says what moved.]"
)
_CONTRAST_WORDS = 70
_CRITERIA = {
    "comprehension": "failing a comprehension check",
    "not_learned": "not learning the first rule",
    "too_fast": "implausible speed",
    "away": "time away from the tab",
    "attention": "failing attention checks",
    "unfinished": "not finishing",
    **dict.fromkeys(SIGNS, "signs of a script"),
}
_STATISTICS = (
    "Bloom, H. S. (1995). Minimum detectable effects: A simple way to report the statistical power "
    "of experimental designs. Evaluation Review, 19(5), 547–556. "
    "https://doi.org/10.1177/0193841X9501900504",
    "Holm, S. (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics, 6, 65–70.",
    "Satterthwaite, F. E. (1946). An approximate distribution of estimates of variance components. "
    "Biometrics Bulletin, 2(6), 110–114. https://doi.org/10.2307/3002019",
)


def methods(opened: OpenedStudy) -> list[Section]:
    """All that the paper says of its methods, as `methods.txt` has it."""
    note = Section("Note", [*opened.report.notes, TO_DO])
    return [note, main_methods(opened), references(opened), details(opened)]


def main_methods(opened: OpenedStudy) -> Section:
    study, report = opened.published.study, opened.report
    memories = sample.memories(opened)
    checks = (
        fairness.brief(opened.study, memories) if memories else fairness.brief_audit(opened.study)
    )
    scoring = [*_exclusions(study, report), _RESCORED if opened.rescored else None]
    return Section(
        "Method",
        [
            Section("Participants", [joined(*participants.people(opened))]),
            Section("Design", [_design(opened)]),
            *(Section(task.title, [task_text.in_brief(study, task.name)]) for task in opened.tasks),
            Section("Models", [joined(*sample.models_in_brief(opened))]),
            Section("Checks on the comparison", [checks]),
            Section("Analysis", [joined(*scoring), _analysis(study, report)]),
        ],
    )


def references(opened: OpenedStudy) -> Section:
    played = (task for task in opened.tasks if task.name in opened.study.spec.tasks)
    works = {*_STATISTICS, *(work for task in played for work in task.citations)}
    return Section("References", [Listing(sorted(works, key=str.casefold))])


def _design(opened: OpenedStudy) -> str:
    spec = opened.study.spec
    # Yoked assigned nobody whose responses were imported.
    at_random = spec.assignment == "random" and not any(p.imported for p in opened.of_kind("human"))
    conditions = [f"“{name}”" for name in spec.conditions]
    return joined(
        f"The study ({opened.study.label}) was run with Yoked {__version__}.",
        language_methods(opened.study),
        f"It had {counted(len(conditions), 'between-participant condition')}, {listed(conditions)}."
        if conditions
        else None,
        f"Items were dealt into {counted(spec.lists, 'list')}"
        f"{' per condition' if conditions else ''} (seed {spec.seed}), with allocation "
        f"{assignment.IN_BRIEF[spec.assignment]}.",
        "The order of the tasks was counterbalanced."
        if len({tuple(dealt.parts) for dealt in opened.study.lists}) > 1
        else None,
        "Imported sessions need not have followed this design, or the procedures below."
        if any(session.imported for session in opened.sessions)
        else None,
        assignment.NOT_CAUSAL if conditions[1:] and not at_random else None,
        f"This is version {version} of the study, and no data from another are included. "
        "[State how the versions differ.]"
        if (version := opened.study.version or 1) > 1
        else None,
    )


def _exclusions(study: Study, report: Report) -> Iterator[str]:
    if criteria := list(dict.fromkeys(_CRITERIA[rule] for rule in rules_in_force(study))):
        yield f"The criteria for flagging a player were {listed(criteria)} (Appendix A)."
    flagged = []
    for kinds, words in ((PEOPLE, ("person", "people")), (("model",), ("model run", "model runs"))):
        counts = [count for count in report.exclusions if count.kind in kinds]
        if some := sum(count.flagged for count in counts):
            flagged.append(f"{some:,} of {counted(sum(n.players for n in counts), *words)}")
    if flagged:
        verb = "leave them out" if report.exclusions_applied else "keep them"
        yield f"We flagged {listed(flagged)}; the main results {verb}."
    elif report.exclusions:
        yield "No person or model run was flagged."
    unread = [count for count in report.unreadable if count.kind == "model"]
    if some := sum(count.unreadable for count in unread):
        yield (
            f"Unreadable replies ({some:,} of the models' {sum(n.replies for n in unread):,}) were "
            "never scored as right."
        )


def _analysis(study: Study, report: Report) -> str:
    names = {result.key: in_words(replace(result, condition="")) for result in report.measures}
    primary = [names.get(key, key) for key in report.primary]
    contrasts = contrast_methods(study)
    return joined(
        f"The primary {'measures were' if primary[1:] else 'measure was'} {listed(primary)}."
        if primary
        else "No measure was primary.",
        "Groups were compared on shared items, treating both items and players as "
        f"samples, by two-sided t tests (alpha = {report.alpha:g}) with Satterthwaite's (1946) "
        "degrees of freedom.",
        contrasts
        if len(contrasts.split()) <= _CONTRAST_WORDS
        else "Appendix A lists the planned contrasts.",
        "Holm's (1979) correction covered all planned tests"
        if primary or study.spec.analysis.contrasts
        else "Holm's (1979) correction covered each measure's tests",
        f"but not the {level(report.alpha)}s. For each test we give the smallest difference "
        f"detectable with {POWER:.0%} power (Bloom, 1995).",
        "[State how the sample size was chosen, and whether the study was preregistered.]",
    )
