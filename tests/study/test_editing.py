import tomllib

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from experiment.study.editing import with_key

SOURCE = '# Mine\nname = "a"\n\n[tasks.escaip]\npool = 3 # few\n\n[pacing]\ngap_ms = 0\n'


def test_an_edit_keeps_comments_and_puts_each_key_where_a_person_would():
    edited = with_key(SOURCE, ["lists"], 3)
    edited = with_key(edited, ["tasks", "escaip", "pool"], 6)
    edited = with_key(edited, ["tasks", "eleusis"], {})
    edited = with_key(edited, ["consent", "text"], "One.\n\nTwo.")
    assert edited == (
        '# Mine\nname = "a"\nlists = 3\n\n[tasks.escaip]\npool = 6 # few\n\n[tasks.eleusis]\n\n'
        '[pacing]\ngap_ms = 0\n\n[consent]\ntext = """One.\n\nTwo."""\n'
    )


@given(st.text(st.sampled_from("\"'\\\n\r\t[]#= aé😀\x00\x7f")))
@example('\nOpens with a break, and ends with a quote"')
@example("A line\n[like a heading]\n")
def test_any_text_comes_back_as_typed(text):
    assert tomllib.loads(with_key(SOURCE, ["consent", "text"], text))["consent"]["text"] == text


@pytest.mark.parametrize(
    "source",
    [
        "tasks.escaip.pool = 3\nlists = 2\n",
        "tasks = { escaip = { pool = 3 } }\nlists = 2\n",
        "lists = 2\n[tasks]\nescaip.pool = 3\n",
        "lists = 2\n[tasks.escaip]\npool = 3\n[tasks]\n",
    ],
)
def test_every_way_of_writing_a_table_can_be_edited(source):
    edited = with_key(source, ["tasks", "eleusis"], {"turns": 5})
    edited = with_key(edited, ["tasks", "escaip", "pool"], None)
    assert tomllib.loads(edited) == {"lists": 2, "tasks": {"escaip": {}, "eleusis": {"turns": 5}}}


def test_questions_can_be_added_and_all_removed():
    asked = [{"name": "a", "text": "A?", "options": ["x"]}]
    some = with_key(with_key(SOURCE, ["closing"], []), ["closing"], asked)
    assert tomllib.loads(some) == tomllib.loads(SOURCE) | {"closing": asked}
    none = with_key(some, ["closing"], [])
    assert tomllib.loads(none) == tomllib.loads(SOURCE) | {"closing": []}
    assert "# few" in none
