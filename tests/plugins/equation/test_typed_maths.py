"""Typed maths: the notation, the exact evaluator and the solver."""

import json
from fractions import Fraction
from random import Random

import pytest
import sympy

from inkcase.sdk import InkcaseError, Unsuitable
from inkcase_plugins.equation.algebra.linked_lines import judged_together
from inkcase_plugins.equation.parsing.notation import tokens_of
from inkcase_plugins.equation.reader import EquationReader
from tests.benchmarks.fuzzing import hostile_line

SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)


def concluded(text):
    reader = EquationReader()
    return reader.conclude(reader.parse(text))


def random_tree(dice, depth):
    """Its text with the fewest brackets, how tightly that binds, and its value by Python's fractions."""

    def part(least):
        text, binding, value = random_tree(dice, depth - 1)
        return (text if binding >= least else f"({text})"), value

    kind = dice.choice(["+", "-", "*", "/", "negative", "power", "fraction", "implicit", "root"])
    if depth == 0 or dice.random() < 0.15:
        text = dice.choice([str(dice.randrange(13)), f"{dice.randrange(30)}.{dice.randrange(1, 100)}"])
        return text, ATOM, Fraction(text)
    if kind in "+-":
        (a, x), (b, y) = part(SUM), part(PRODUCT)
        return f"{a}{kind}{b}", SUM, x + y if kind == "+" else x - y
    if kind in "*/":
        (a, x), (b, y) = part(PRODUCT), part(SIGNED)
        return f"{a}{kind}{b}", PRODUCT, x * y if kind == "*" else x / y
    if kind == "negative":
        a, x = part(SIGNED)
        return f"-{a}", SIGNED, -x
    if kind == "power":
        (a, x), n = part(ATOM), dice.choice([-2, -1, 2, 3])
        return f"{a}^{{{n}}}", POWER, x**n
    if kind == "implicit":
        (a, x), (b, y) = part(POWER), part(SUM)
        return f"{a}({b})", PRODUCT, x * y
    (a, x), (b, y) = part(SUM), part(SUM)
    if kind == "root":
        return rf"\sqrt{{({a})^2}}", POWER, abs(x)
    return rf"\frac{{{a}}}{{{b}}}", POWER, x / y


def test_the_evaluator_agrees_with_fractions_on_random_trees():
    dice, checked = Random(0), 0
    while checked < 600:
        try:
            text, _, value = random_tree(dice, dice.randrange(1, 5))
        except ZeroDivisionError:
            continue
        assert concluded(text).data["value"] == str(value), text
        fancy = text.replace("*", " × ").replace("-", " − ").replace("/", "÷").replace(".", ",")
        assert concluded(f"  {fancy} = ").data["value"] == str(value), fancy
        spaced = concluded(text).data["reading"]
        assert concluded(f"{spaced} = {value}").data["holds"] is True, text
        assert concluded(f"{text}={value + Fraction(1, 10**20)}").data["holds"] is False, text
        checked += 1


def test_the_roots_of_random_polynomials_are_those_they_were_made_from():
    dice = Random(1)
    for _ in range(40):
        roots = [Fraction(dice.randint(-9, 9), dice.randint(1, 4)) for _ in range(dice.randint(1, 5))]
        polynomial = sympy.expand(
            sympy.prod(root.denominator * sympy.Symbol("x") - root.numerator for root in roots)
        )
        assert concluded(f"{polynomial} = 0").data["roots"] == tuple(
            {"x": str(r)} for r in sorted(set(roots))
        )


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("2^3^2", "512"),
        ("-2^2", "-4"),
        ("2**-1", "1/2"),
        ("2^10", "1024"),
        ("2½ + 1", "7/2"),
        ("3 x 4", "12"),
        ("0.1 + 0.2", "3/10"),
        ("1 000 000 : 8", "125000"),
        ("1,234,567.5 + 0.5", "1234568"),
        ("√12", "2*sqrt(3)"),
        (r"\sqrt[3]{-8}", "-2"),
        ("1/(1 + sqrt(2))", "-1 + sqrt(2)"),
        (r"$\left(1+2\right)\cdot\dfrac12$", "3/2"),
        ("2πr^0·0 + 1", None),
    ],
)
def test_values(text, value):
    assert concluded(text).data["value"] == value


@pytest.mark.parametrize(
    ("text", "roots"),
    [
        ("x² = 2", [{"x": "-sqrt(2)"}, {"x": "sqrt(2)"}]),
        ("x^2 + 1 = 0", []),
        ("x + 1 = x + 2", []),
        ("x^2/x = 0", []),
        ("(x^2 - 1)/(x - 1) = 2", []),
        ("πx = 1", [{"x": "1/pi"}]),
        ("x^3 - x - 1 = 0", [{"x": "1.32471795724475"}]),
        ("x + y = 3, 2x - y = 0", [{"x": "1", "y": "2"}]),
        ("x+y=3,2x-y=0", [{"x": "1", "y": "2"}]),
        ("0,5x = 1,5", [{"x": "3"}]),
        ("x^2 + y^2 = 25; x - y = 1", [{"x": "-3", "y": "-4"}, {"x": "4", "y": "3"}]),
        ("x + y = 1; x + y = 2", []),
        ("x + y = 1", None),
    ],
)
def test_roots(text, roots):
    assert json.loads(json.dumps(concluded(text).data["roots"])) == roots


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("17 + 25 = 43", "17 + 25 = 42, not 43"),
        ("1 + 1 = 2 = 4/2 = 3", "4/2 = 2, not 3"),
        ("sqrt(3 + 2sqrt(2)) = 1 + sqrt(2)", "It holds"),
        ("sqrt(10^40 + 1) = 10^20", "does not hold"),
        ("1/(2 - 2)", "divides by zero"),
        ("1/(√2·√3 - √6)", "divides by zero"),
        ("√(-4)", "not a real number"),
        ("2x + 3 > 7", "x > 2"),
        ("(a + b)^2 = a^2 + 2ab + b^2", "every value of a, b"),
        ("6 ÷ 2(1 + 2)", "(= 9), or with the product first (= 1)"),
        ("9^9^9", "more than 4,000 digits"),
        ("(a+b+c+d)^40", "more than 600 terms"),
        ("√" * 20 + "1.673", "root higher than the 100th"),
        ("(123456789^((3 - √2)^7))^2", "more than 4,000 digits"),
        ("10^7 + y = 49/y^14", "y ≈ −10000000"),
        ("2^x = 8", "not a polynomial"),
    ],
)
def test_statements(text, words):
    assert words in concluded(text).statement


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1,000 + 1", "could be a decimal mark or could mark thousands"),
        ("2 1/2", "could be a mixed number or one fraction"),
        ("1e3", "could be a power of ten or hold an unknown e"),
        ("sin(30)", "“sin” is a word or a function"),
        ("f(x) = 2", "may be a function"),
        pytest.param("(" * 300 + "1" + ")" * 300, "nested more than 50 deep", id="brackets"),
        pytest.param("2^" * 300 + "2", "nested more than 50 deep", id="powers"),
        pytest.param("1+" * 9000, "longer than 4,000 symbols", id="long"),
    ],
)
def test_what_is_ambiguous_or_too_large_is_refused(text, cause):
    with pytest.raises(Unsuitable, match=cause):
        concluded(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "A number is missing at the end."),
        ("(1 + 2", "“)” is missing at the end."),
        ("1 +", "A number is missing at the end."),
        ("1 + * 2", "“*” stands where a number should be."),
        ("1.2.3", "“1.2.3” has more than one decimal mark."),
        ("__import__('os')", "“'” is not in the school maths that Inkcase reads."),
        (r"\frac{1}", r"Nothing follows “\frac”."),
        ("5 % 2", "“%” is not in the school maths that Inkcase reads."),
    ],
)
def test_what_does_not_parse_names_the_cause(text, message):
    with pytest.raises(InkcaseError) as raised:
        concluded(text)
    assert str(raised.value) == message


def test_lines_are_taken_together_only_where_they_form_a_system():
    lines = ["ax^2+bx+c=0", "x^2=4", "2+2", "=5", "x+y=3", "x-y=1", "x=2"]
    verdicts = judged_together([tokens_of(line) for line in lines], range(1, 8))
    assert [verdict.roots for verdict in verdicts] == [
        *(None, ({"x": "-2"}, {"x": "2"}), None, None),
        *[({"x": "2", "y": "1"},)] * 2,
        ({"x": "2"},),
    ]
    assert verdicts[3].holds is False and "Lines 5 and 6" in verdicts[4].statement


def test_hostile_lines_give_an_answer_or_a_named_cause():
    dice, answered = Random(2), 0
    for _ in range(400):
        try:
            answered += bool(json.dumps(concluded(hostile_line(dice)).data))
        except InkcaseError as error:
            assert str(error)
    assert 50 < answered < 400
