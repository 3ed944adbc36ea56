import pickle

import numpy as np
import pytest

from sparklight import Vec2, Vec3
from sparklight._state.floats import as_float32


def test_a_float32_gets_the_digits_that_numpy_prints():
    dice = np.random.default_rng(1)
    anywhere = dice.integers(0, 0x7F800000, 20_000, dtype=np.uint32)
    ordinary = (dice.standard_normal(80_000) * 10.0 ** dice.integers(-6, 7, 80_000)).astype(np.float32).view(np.uint32)
    edges = [np.arange(1, 255, dtype=np.uint32) << 23, (10.0 ** np.arange(-44, 39)).astype(np.float32).view(np.uint32)]
    bits = np.concatenate([anywhere, ordinary, *(each + k - 1 for each in edges for k in range(3))])
    wrong = [value for value in bits.view(np.float32) if as_float32(float(value)) != float(str(value))]
    assert wrong == []


@pytest.mark.parametrize("parts", [(1.5, -2.0), (1.5, -2.0, 3.0)])
def test_a_vector_is_indexed_and_unpacked_as_a_tuple_is(parts):
    vector = (Vec2 if len(parts) == 2 else Vec3)(*parts)
    indices = [*range(-len(parts), len(parts)), True, slice(1, None)]
    assert [vector[each] for each in indices] == [parts[each] for each in indices]
    for index in (len(parts), -4, 2**32, 2**64):
        with pytest.raises(IndexError):
            vector[index]
    first, second = iter(vector), iter(vector)
    assert (next(first), tuple(second), tuple(first), tuple(first)) == (parts[0], parts, parts[1:], ())


def test_vectors_do_arithmetic_with_each_other_and_with_tuples():
    a = Vec2(3, 4)
    assert (a + a, (1, 1) - a, a * 2, 2 * a, a / 2, -a) == ((6, 8), (-2, -3), (6, 8), (6, 8), (1.5, 2), (-3, -4))
    assert (a.length(), a.dot((1, 2)), a.cross((1, 0)), a.normalized(), Vec2().normalized()) == (
        5,
        11,
        -4,
        (0.6, 0.8),
        (0, 0),
    )
    assert Vec3(1, 0, 0).cross(Vec3(0, 1, 0)) == Vec3(z=1) != Vec2()


def test_vectors_are_immutable_values():
    a = Vec3(1, 2, 3)
    assert (list(a), a[-1], a[:2], len(a), np.array(a).tolist()) == ([1, 2, 3], 3, (1, 2), 3, [1, 2, 3])
    assert pickle.loads(pickle.dumps(a)) == a and {a: "found"}[1, 2, 3] == "found" and repr(a) == "Vec3(1.0, 2.0, 3.0)"
    with pytest.raises(AttributeError):
        a.x = 0
    with pytest.raises(TypeError):
        a + Vec2()
    with pytest.raises(ZeroDivisionError):
        a / 0
