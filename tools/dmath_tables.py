"""Derives the constants of `sparklight.dmath` in exact arithmetic: `python tools/dmath_tables.py`."""

from collections.abc import Iterable
from fractions import Fraction
from math import factorial, floor
from pathlib import Path

TARGET = Path(__file__).resolve().parents[1] / "sparklight" / "dmath_tables.pxi"

WORKING_BITS = 1500
# The reduction reads a 192-bit window that starts between bit -54 and bit 970 of 2/pi.
LEADING_ZERO_WORDS, TWO_OVER_PI_WORDS = 2, 39
ATAN_STEPS = 16


def atan(x: Fraction) -> Fraction:
    """Euler's series, which gains at least a bit a term for x up to 1."""
    ratio = x * x / (1 + x * x)
    term, total, n = floor(x / (1 + x * x) * 2**WORKING_BITS), 0, 0
    while term:
        total, n = total + term, n + 1
        term = floor(term * ratio * 2 * n / (2 * n + 1))
    return Fraction(total, 2**WORKING_BITS)


def pieces(value: Fraction, *fraction_bits: int) -> list[float]:
    """Floats that sum to `value`: one cut off at each given bit, then the rounded rest."""
    parts = []
    for bits in fraction_bits:
        part = Fraction(floor(value * 2**bits), 2**bits)
        parts.append(float(part))
        value -= part
    return [*parts, float(value)]


def rounding_error(value: Fraction) -> float:
    return float(value - Fraction(float(value)))


def array(c_type: str, name: str, items: list[str], per_line: int) -> str:
    lines = [", ".join(items[start : start + per_line]) for start in range(0, len(items), per_line)]
    return f"cdef {c_type}[{len(items)}] {name} = [\n" + "".join(f"    {line},\n" for line in lines) + "]"


def doubles(name: str, values: Iterable[Fraction | float]) -> str:
    return array("double", name, [repr(float(value)) for value in values], 4)


def source() -> str:
    half_pi = 2 * atan(Fraction(1))
    bits = floor(2 ** (32 * (TWO_OVER_PI_WORDS - LEADING_ZERO_WORDS)) / half_pi)
    words = [f"0x{bits >> 32 * place & 0xFFFFFFFF:08X}U" for place in reversed(range(TWO_OVER_PI_WORDS))]
    angles = [atan(Fraction(step, ATAN_STEPS)) for step in range(ATAN_STEPS + 1)]
    blocks = [
        "# Written by tools/dmath_tables.py.",
        f"cdef double HALF_PI = {float(half_pi)!r}",
        f"cdef double HALF_PI_LOW = {rounding_error(half_pi)!r}",
        f"cdef double TWO_OVER_PI = {float(1 / half_pi)!r}",
        f"cdef double ATAN_STEPS = {ATAN_STEPS}",
        doubles("HALF_PI_PIECES", pieces(half_pi, 32, 65)),
        doubles("SIN_SERIES", (Fraction((-1) ** n, factorial(2 * n + 1)) for n in range(1, 9))),
        doubles("COS_SERIES", (Fraction((-1) ** n, factorial(2 * n)) for n in range(2, 10))),
        doubles("ATAN_SERIES", (Fraction((-1) ** n, 2 * n + 1) for n in range(1, 9))),
        doubles("ATAN_HIGH", angles),
        doubles("ATAN_LOW", map(rounding_error, angles)),
        array("uint32_t", "TWO_OVER_PI_BITS", words, 8),
    ]
    return "\n".join(blocks) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), encoding="utf-8")
