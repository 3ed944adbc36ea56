"""dmath against exact arithmetic, and at C99's special values."""

import itertools
import math
import random
import runpy
import struct
from decimal import Decimal, localcontext
from pathlib import Path

import pytest

from sparklight import dmath

DIGITS = 60
SPECIALS = [0.0, -0.0, 1.0, -1.0, math.inf, -math.inf, math.nan]


@pytest.fixture(autouse=True)
def many_digits():
    with localcontext(prec=DIGITS):
        yield


def gauss_legendre_pi():
    a, b, t = Decimal(1), Decimal("0.5").sqrt(), Decimal("0.25")
    for step in range(10):
        a, b, t = (a + b) / 2, (a * b).sqrt(), t - 2**step * ((a - b) / 2) ** 2
    return (a + b) ** 2 / (4 * t)


with localcontext(prec=450):
    PI = gauss_legendre_pi()


def exact_sin_cos(x):
    with localcontext(prec=450):
        x = Decimal(x).remainder_near(2 * PI)
    terms = list(itertools.accumulate(range(1, 70), lambda term, n: term * x / n, initial=Decimal(1)))
    return sum(terms[1::4]) - sum(terms[3::4]), sum(terms[0::4]) - sum(terms[2::4])


def exact_atan2(y, x):
    """One Newton step from the platform's answer, which triples its correct digits."""
    guess = math.atan2(y, x)
    (sine, cosine), y, x = exact_sin_cos(guess), Decimal(y), Decimal(x)
    return Decimal(guess) + (y * cosine - x * sine) / (x * cosine + y * sine)


def ulps(found, exact):
    return abs(Decimal(found) - exact) / Decimal(math.ulp(float(exact)))


def any_double(dice):
    return math.ldexp(dice.uniform(-1, 1), dice.randint(-1060, 1024))


def angles():
    dice = random.Random(0)
    yield from (dice.uniform(-10, 10) for _ in range(1000))
    yield from (dice.uniform(-(2**21), 2**21) for _ in range(300))
    yield from (math.ldexp(dice.uniform(0.5, 1), exponent) for exponent in range(-1073, 1025))
    yield from (float(PI / 4 * n) for n in [*range(1, 200), *(dice.randrange(2**22) for _ in range(200))])
    yield math.ldexp(6381956970095103, 797)  # the double that lies nearest to a multiple of pi/2


def test_sin_and_cos_are_within_one_ulp():
    for x in angles():
        sine, cosine = exact_sin_cos(x)
        assert max(ulps(dmath.sin(x), sine), ulps(dmath.cos(x), cosine)) < 0.9, x.hex()
        assert dmath.sin_cos(x) == (dmath.sin(x), dmath.cos(x)) == (-dmath.sin(-x), dmath.cos(-x))


def test_atan_and_atan2_are_all_but_correctly_rounded():
    dice = random.Random(1)
    for _ in range(700):
        x, slope = any_double(dice), dice.uniform(-1, 1)
        for point in [(slope, dice.uniform(-1, 1)), (x * slope, x), (x, x * slope), (any_double(dice), x)]:
            assert ulps(dmath.atan2(*point), exact_atan2(*point)) < 0.51, point
        for value in (x, 4 * slope):
            assert ulps(dmath.atan(value), exact_atan2(value, 1)) < 0.51, value


def test_sqrt_is_correctly_rounded():
    dice = random.Random(2)
    for x in (abs(any_double(dice)) for _ in range(500)):
        assert dmath.sqrt(x) == float(Decimal(x).sqrt())


def test_special_values_follow_c99():
    for y, x in itertools.product(SPECIALS, repeat=2):
        assert dmath.atan2(y, x).hex() == math.atan2(y, x).hex(), (y, x)
    for x in SPECIALS:
        assert dmath.atan(x).hex() == math.atan(x).hex()
    for zero in (0.0, -0.0):
        assert dmath.sin(zero).hex() == dmath.sqrt(zero).hex() == dmath.sin_cos(zero)[0].hex() == zero.hex()
        assert dmath.cos(zero) == 1
    assert dmath.sqrt(math.inf) == math.inf


def test_every_domain_error_gives_the_same_nan():
    results = [dmath.sqrt(-1), dmath.sqrt(-math.nan), dmath.atan(-math.nan)]
    for x in (math.inf, -math.inf, -math.nan):
        results += [dmath.sin(x), dmath.cos(x), *dmath.sin_cos(x)]
    assert {struct.pack(">d", result).hex() for result in results} == {"7ff8000000000000"}


def test_the_tables_are_what_their_generator_writes():
    generator = runpy.run_path(str(Path(__file__).parents[1] / "tools" / "dmath_tables.py"))
    assert generator["TARGET"].read_text(encoding="utf-8") == generator["source"]()
