import tracemalloc
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from experiment.tasks.eleusis.deck import SMALL, Card, Deck, Mainline
from experiment.tasks.eleusis.language import compile_rule
from experiment.tasks.eleusis.sandbox import RuleError
from tests.eleusis import reference

NUMBERS = ["value", "prev_value", "n", "0", "1", "2", "3", "2.5", "True", "len(colors)"]
NUMBERS += ["sum(values)", "min(values)", "max(values[-3:])", "values[0]", "values[-2]"]
COLORS = ["color", "prev_color", "'R'", "'B'", "colors[0]", "colors[-1]", "colors[n // 2]"]


def filled(templates, *pieces):
    return st.builds(str.format, st.sampled_from(templates), *pieces)


numbers = st.recursive(
    st.sampled_from(NUMBERS),
    lambda inner: filled(
        [f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "//", "%")]
        + ["abs({} - {})", "max({}, {})", "-{}", "values[{}]", "sum(values[1:{}])", "({} % 3)"],
        inner,
        inner,
    ),
    max_leaves=3,
)
colors = st.sampled_from(COLORS)
comparisons = filled(
    [f"{{}} {sign} {{}}" for sign in ("==", "!=", "<", "<=", ">", ">=")]
    + ["1 < {} <= {}", "{} in (1, 4, {})", "{} not in values", "{}", "{} in {{2, 3}}"],
    numbers,
    numbers,
) | filled(["{} == {}", "{} != {}", "{} + {} == 'RB'", "colors[-2:] == [{}] * 2"], colors, colors)
expressions = st.recursive(
    comparisons,
    lambda inner: filled(
        ["({} and {})", "({} or {})", "(not {})", "({} if {} else {})", "(({}) ^ ({}))"],
        inner,
        inner,
        inner,
    ),
    max_leaves=3,
)
mainlines = st.lists(st.sampled_from(reference.CARDS), min_size=1, max_size=31)
LONGEST = Mainline([8] * 61, ["R"] * 61)


def ours(rule, names):
    mainline = Mainline.of(*(Card(name[0], int(name[1])) for name in names))
    return [str(card) for card in SMALL.among(rule.legal(mainline))]


@settings(max_examples=250)
@given(expressions, mainlines)
def test_a_rule_means_what_python_means(text, mainline):
    try:
        rule = compile_rule(text)
    except RuleError as error:
        assert "too long a list" in str(error) or "longer than" in str(error)
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            expected = reference.legal(text, mainline)
    except (ArithmeticError, IndexError, TypeError):
        with pytest.raises(RuleError, match="fails after the mainline"):
            ours(rule, mainline)
    else:
        assert ours(rule, mainline) == expected


TOKENS = [*NUMBERS, *COLORS, "values", "colors", "9999", "1e300", "'%9999999d'", "__import__"]
TOKENS += [
    *"()[]{},:.+-*/%<>~@=;\\'\"\n\0é",
    "**",
    "<<",
    "if",
    "else",
    "for",
    "in",
    "lambda",
    "not",
]
soup = st.lists(st.sampled_from(TOKENS), max_size=9).map(" ".join)
growing = st.recursive(
    st.sampled_from(["values", "color", "n", "9", "9999", "[n]", "colors[-2:]"]),
    lambda inner: filled(
        ["({} * {})", "({} ** {})", "({} + {})", "[{}, {}]", "({} or {})", "max({})", "{}[0]"],
        inner,
        inner,
    ),
    max_leaves=6,
)


@settings(max_examples=400)
@given(soup | growing | st.text(max_size=30))
def test_any_text_is_refused_or_evaluated_in_little_memory(text):
    tracemalloc.start()
    try:
        assert 0 <= compile_rule(text).legal(LONGEST) <= SMALL.full
    except RuleError as error:
        assert str(error)
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert peak < 2_000_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("value.__class__", "attribute"),
        ("colors.count('R') > 1", "attribute"),
        ("__import__('os')", "calls something other than"),
        ("(abs)(value)(1)", "calls something other than"),
        ("suit == 'R'", "the name 'suit'"),
        ("deck", "the name 'deck'"),
        ("max(values, key=abs)", "wrong arguments"),
        ("max(*values)", "Starred"),
        ("sum(v for v in values) > 3", "a loop"),
        ("(lambda: 1)", "Lambda"),
        ("(n := 3)", "NamedExpr"),
        ("f'{value}'", "JoinedStr"),
        ("9 ** 9 ** 9 ** 9", "huge number"),
        ("value ** sum(values)", "huge number"),
        ("1 << 10 ** 9", "<<"),
        ("values * 10 ** 9", "too long a list"),
        ("color * 999999", "too long a list"),
        ("[[[0] * 20] * 20] * 20", "too long a list"),
        ("max([values]) * 9999", "too long a list"),
        ("(0 or color)[0] * 99999", "too long a list"),
        ("'%999999999d' % value", "neither a number nor letters"),
        ("-" * 50 + "value", "nested more than"),
        ("(" * 5000 + "value" + ")" * 5000, "longer than"),
        ("value) or (1", "not one Python expression"),
        ("value > 1; n", "not one Python expression"),
        ("value \ud800", "not one Python expression"),
        ("", "not one Python expression"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(RuleError) as refusal:
        compile_rule(text)
    assert cause in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["(-1) ** n * value > 0", "2 ** value > n", "colors[-3:] != [color] * 3"]
)
def test_modest_powers_and_repeats_are_allowed(text):
    mainline = ["R1", "R2", "R3", "R8"]
    assert ours(compile_rule(text), mainline) == reference.legal(text, mainline)


def test_the_deck_is_a_value():
    deck = Deck(("R", "B"), tuple(range(1, 14)))
    legal = compile_rule("value > prev_value", deck).legal(Mainline.of(Card("R", 11)))
    assert [str(card) for card in deck.among(legal)] == ["R12", "R13", "B12", "B13"]
