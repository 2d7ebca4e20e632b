"""A mistake names its key and its cure, and a file reads alike however it was saved."""

from pathlib import Path

import pytest

from experiment.errors import Refusal
from experiment.study.advice import advice
from experiment.study.files import parse_study, read_study
from tests.study.support import PUZZLES, make_study, study_text

QUESTION = '[[closing]]\nname = "a"\ntext = "A?"\n'


@pytest.mark.parametrize(
    ("top", "tables", "key", "cure"),
    [
        ("list = 3", "", "list:", "Did you mean 'lists'?"),
        ("Lists = 3", "", "Lists:", "Did you mean 'lists'?"),
        ("lists = 0", "", "lists:", "greater than or equal to 1"),
        ("lists = 2.5", "", "lists:", "a whole number"),
        ("cap = 3", "", "cap:", "under [recruiting]"),
        ("", "lists = 3", "tasks.escaip.lists:", "top of the file"),
        ("", "turns = 3", "tasks.escaip.turns:", "under [tasks.eleusis]"),
        ("", 'difficulty = "easy"', "tasks.escaip.difficulty:", "[brackets]"),
        ("", 'difficulty = ["simple"]', "tasks.escaip.difficulty.1:", "'easy', 'medium' or"),
        ("", "difficulty = []", "tasks.escaip.difficulty:", "at least 1"),
        ("", 'items = ["x"]', "tasks.escaip.items:", "no item 'x'"),
        ("", 'bank = "gone.jsonl"', "tasks.escaip.bank:", "no such file"),
        ("", "[tasks.RuleShift]", "tasks.RuleShift:", "Did you mean 'ruleshift'?"),
        ("", "[tasks.ruleshift]\nper_list = 10", "tasks.ruleshift.per_list:", "Lower it"),
        ('order = "random"', "", "order:", "'counterbalanced' or 'fixed'"),
        ("", "[ruleshift]", "ruleshift:", "[tasks.ruleshift]"),
        ("", '[closing]\nname = "a"', "closing:", "[[closing]]"),
        ("", "[consent]\nversion = 2026-01-02", "consent.version:", '"quotes", not 2026-01-02'),
        ("", "[recruiting]\nstall_minutes = 1e12", "recruiting.stall_minutes:", "less than"),
        ("", '[recruiting]\nid_parameters = ["STUDY_ID"]', "recruiting.id_", "one person"),
        ("pacing = 3", "", "pacing:", "[heading]"),
        ("", "[pacing]\ngap = 1", "pacing.gap:", "Did you mean 'gap_ms'?"),
        ("", "[consent]\nversion = 1.10", "consent.version:", '"quotes"'),
        ("", '[consent]\ntext = " "', "consent.text:", "Write something"),
        ("", QUESTION + 'options = ["x", "x"]', "closing.1.options:", "Remove one"),
        ("", QUESTION + "option = []", "closing.1.option:", "Did you mean 'options'?"),
        ("", QUESTION * 2, "demographics, closing:", "Rename one"),
        ("", '[[closing]]\nname = "a"', "closing.1.text:", "Add it"),
        ("", '[[closing]]\nname = "A b"\ntext = "A?"', "closing.1.name:", "small letters"),
        ("", '[recruiting]\nid_parameters = ["Study"]', "recruiting.id_parameters:", "one person"),
        ("", '[recruiting]\nentry = "id"\nid_parameters = []', "recruiting:", "Name at least"),
        ("", '[completion]\nreturn_url = "javascript:1"', "completion.return_url:", "https://"),
        ("", '[analysis]\nprimary = ["escaip:corect"]', "analysis.primary:", "'escaip:correct'"),
        ("", '[analysis.margins]\n"escaip:correct" = 0', "analysis.margins:", "above 0"),
        ("", "[exclusions]\nfast_ms = nan", "exclusions.fast_ms:", "finite"),
        ("", "[conditions.a.eleusis]", "conditions.a.eleusis:", "Choose from: escaip"),
        ("", "[conditions.a.escaip]\npol = 1", "conditions.a.escaip.pol:", "'pool'"),
        ("", "[conditions.a.escaip]\nper_list = 4", "conditions.a.escaip.per_list:", "Lower it"),
        ("", "[conditions.a]\npool = 4", "conditions.a.pool:", "[conditions.a.TASK]"),
        ("", '[conditions."a b"]', "conditions.a b:", "letters, digits"),
    ],
)
def test_a_mistake_names_the_key_and_the_cure(top, tables, key, cure):
    with pytest.raises(Refusal) as refusal:
        make_study(PUZZLES + tables, top)
    assert str(refusal.value).startswith(key)
    assert cure in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("title = “Hello”", "curly quotes"),
        ("title =\u00a0'Hello'", "no-break space"),
        ('title = "C:\\Users"', "with /"),
        ("title = True", "small letters"),
        ("seed = 0,5", "decimals with a point"),
        ('title = "Hello', '"""'),
        ("```toml", "Remove the ```"),
        ("escaip:correct = 0.1", "colon"),
        ("seed = 300 ms", "no unit"),
        ('title = "The "best" one"', "quotation mark"),
        ("title: Hello", "Write ="),
        ('name = "again"', "Remove the repeat"),
    ],
)
def test_broken_toml_names_the_file_the_line_and_the_cure(tmp_path, line, cure):
    path = tmp_path / "mine.toml"
    path.write_text(study_text(top=line), encoding="utf-8")
    with pytest.raises(Refusal, match=r"mine\.toml.*line 2") as refusal:
        read_study(path)
    assert cure in str(refusal.value)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("", "name: this key is required"),
        ('name = "a"', r"Add one, such as \[tasks\."),
        ('name = "my study"\n' + PUZZLES, "name: 'my study' is not a plain name"),
        ("#" * 200_001, "200,000 characters"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("seed = " + "9" * 5000, "not valid TOML"),
    ],
    ids=range(6),
)
def test_empty_and_oversized_files_are_refused(source, cause):
    with pytest.raises(Refusal, match=cause):
        parse_study(source, Path())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_encodings_and_line_endings_read_alike(tmp_path, encoding, ending):
    text = study_text(PUZZLES + '[consent]\ntext = """Café.\n\nPrêt?"""\n')
    (tmp_path / "s.toml").write_bytes(text.replace("\n", ending).encode(encoding))
    assert read_study(tmp_path / "s.toml").spec.consent.text == "Café.\n\nPrêt?"


def test_a_long_text_that_never_ends_is_named():
    with pytest.raises(Refusal, match="never ends"):
        make_study(PUZZLES + '[consent]\ntext = """Hello\n\n[pacing]\n')


def test_the_length_includes_compulsory_breaks():
    three = "[tasks.escaip]\npool = 3\nper_list = 3\n"
    paced = make_study(three + "[pacing]\nbreak_seconds = 300")
    assert paced.minutes == make_study(three).minutes + 10


def test_whole_numbers_serve_as_labels():
    spec = make_study(PUZZLES + QUESTION + "options = [1, 2]\n[consent]\nversion = 3").spec
    assert (spec.closing[0].options, spec.consent.version) == (("1", "2"), "3")


@pytest.mark.parametrize(
    ("tables", "keys"),
    [
        ("", []),
        ('[completion]\nreturn_url = "https://a.example/?c=XXXX"', ["completion.return_url"]),
        ('[completion]\nreturn_url = "https://a.example/?c={id}"', ["completion.return_url"]),
        ('[completion]\nreturn_url = "https://prolific.example/{code}"', ["completion.code"]),
        ('[completion]\nreturn_url = "https://a.example/?c={CODE}"', ["completion.return_url"]),
        ('[completion]\nreturn_url = "https://a.example/%SURVEY_CODE%"', ["completion.return_url"]),
        ('[completion]\nreturn_url = "https://a.example/%C3%A9%2Fa_b%20{code}"', []),
        ("[conditions.a]\n[conditions.b.escaip]\npool = 3", ["conditions.b"]),
        ('[consent]\ntext = "New."', ["consent.version"]),
        ('[consent]\ntext = "New."\nversion = 2', []),
    ],
)
def test_likely_slips_get_advice(tables, keys):
    remarks = advice(make_study(PUZZLES + tables), earlier=make_study())
    assert [remark.partition(":")[0] for remark in remarks] == keys
