"""pymunk multiplies a pair's elasticities, and the engine takes the larger restitution. This fits one to the other."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import pymunk


class _Kind(NamedTuple):
    is_dynamic: bool
    categories: int
    mask: int

    def meets(self, other: "_Kind") -> bool:
        either_moves = self.is_dynamic or other.is_dynamic
        return either_moves and bool(self.categories & other.mask) and bool(other.categories & self.mask)


def restitutions(shapes: Sequence[pymunk.Shape]) -> tuple[dict[pymunk.Shape, float], list[pymunk.Shape]]:
    """The most that each can have with no pair bouncier than in pymunk; and those that then bounce too little."""
    kinds: dict[_Kind, list[pymunk.Shape]] = defaultdict(list)
    for shape in sorted((each for each in shapes if not each.sensor), key=lambda each: each.elasticity):
        assert shape.body
        kinds[_Kind(shape.body.body_type == pymunk.Body.DYNAMIC, shape.filter.categories, shape.filter.mask)].append(
            shape
        )
    extremes = {kind: [*_first_two(members), *_first_two(members[::-1])] for kind, members in kinds.items()}

    partners: dict[pymunk.Shape, list[pymunk.Shape]] = {}
    for kind, members in kinds.items():
        met = [each for other, few in extremes.items() if kind.meets(other) for each in few]
        met.sort(key=lambda each: each.elasticity)
        met = [*_first_two(met), *_first_two(met[::-1])]
        partners |= {shape: [each for each in met if _family(each) != _family(shape)] for shape in members}
    fitted = {shape: shape.elasticity for shape in shapes}
    for shape, others in partners.items():
        fitted[shape] *= min((each.elasticity for each in others), default=1)

    def is_dull(shape: pymunk.Shape) -> bool:
        pairs = partners.get(shape, ())
        return any(shape.elasticity * each.elasticity > max(fitted[shape], fitted[each]) + 0.01 for each in pairs)

    return fitted, [shape for shape in shapes if is_dull(shape)]


def _family(shape: pymunk.Shape) -> object:
    """Shapes of one family never meet."""
    return shape.filter.group or shape.body


def _first_two(shapes: Sequence[pymunk.Shape]) -> Iterator[pymunk.Shape]:
    """The first, and the first of another family: whatever a shape's own family, one of them can meet it."""
    yield from shapes[:1]
    yield from next(([each] for each in shapes if _family(each) != _family(shapes[0])), ())
