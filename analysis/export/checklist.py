"""What reviewers ask of a human baseline, answered from the record."""

from analysis.documents.blocks import Section
from analysis.documents.results import headlines, in_words
from analysis.export.participants import withdrawn
from analysis.export.sample import memories
from analysis.opened import OpenedStudy
from analysis.report.results import PEOPLE
from analysis.report.sentences import joined, level, listed
from experiment.study import fairness
from experiment.words import counted


def checklist(opened: OpenedStudy) -> list[Section]:
    report = opened.report
    compared = [
        (result, found)
        for result in headlines(report)
        for found in result.comparisons
        if found.kind == "model" and found.difference is not None
    ]
    tested = [found for _, found in compared if found.p is not None]
    shared = [f"{c.items:,} for {c.model} on {in_words(r)}" for r, c in compared]
    none = "No model can be compared with people yet."
    answers = {
        "How many people?": _people(opened),
        "Did people and models answer the same items?": "Yes: a comparison uses only the items "
        f"that both sides answered. Their numbers were: {'; '.join(shared)}."
        if shared
        else none,
        "Did they get the same instructions?": _instructions(opened),
        "Could a shortcut score well?": joined(*fairness.audit_sentences(opened.study)),
        "Is uncertainty reported?": f"Yes: {level(report.alpha)}s that allow for both items and "
        "players. Where the data are too few for one, a note says so.",
        "Are differences tested?": f"Yes, with Holm's correction: {len(tested):,} of the "
        f"{counted(len(compared), 'main comparison')} had enough data for a test."
        if compared
        else none,
        "Was there a power analysis?": joined(
            "Yoked has no record of one that was made beforehand. If there was one, report it.",
            "The paper gives the smallest difference that each test could detect."
            if tested
            else "",
        ),
        "How was quality controlled?": "The methods give the exclusion rules and a count for each "
        "reason. Results are reported with and without flagged players.",
        "Can the results be checked?": "Yes: the pack has every scored response, the items, the "
        "settings and the requests that Yoked sent to models. `yoked import` scores them anew.",
        "What must the authors add?": "The population, recruitment, payment, ethics approval and "
        "any preregistration. The methods mark their places with square brackets.",
    }
    if opened.rescored:
        answers["Did the scoring change after responses were stored?"] = joined(
            "Yes.", *opened.rescored
        )
    return [Section("Note", report.notes), *(Section(q, [a]) for q, a in answers.items())]


def _people(opened: OpenedStudy) -> str:
    real = len({session.player for session in opened.of_kind("human")})
    gone = len({session.player for session in withdrawn(opened)})
    scored = [
        f"{result.groups[0].players:,} on {in_words(result)}"
        for result in headlines(opened.report)
        if result.groups[0].kind in PEOPLE
    ]
    who = "Simulated people" if opened.report.simulated else "People"
    return joined(
        f"{counted(real, 'real person', 'real people')}.",
        f"Another {gone:,} withdrew." if gone else None,
        f"{who} with a score in the main results: {'; '.join(scored)}." if scored else None,
    )


def _instructions(opened: OpenedStudy) -> str:
    sides = [session for session in opened.sessions if session.kind != "baseline"]
    if not opened.of_kind("model"):
        return "No model has played yet."
    imported = [session for session in sides if session.imported]
    names = dict.fromkeys(s.player if s.kind == "model" else "people" for s in imported)
    same = joined(
        "the screen and the prompt are made from the same steps, but these differences remain.",
        *fairness.difference_sentences(opened.study, memories(opened)),
    )
    if not imported:
        return f"Not entirely: {same}"
    unknown = f"This is not known for the imported sessions of {listed(names)}."
    return unknown if len(imported) == len(sides) else f"{unknown} For the others, {same}"
