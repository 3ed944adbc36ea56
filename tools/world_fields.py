"""The fields of the built-in components, with those of 2D and 3D side by side."""

from collections.abc import Callable

from sparklight._state.fields import Access, Field, Layout, Rule
from sparklight.world.dimensions import DIMENSIONS

LISTS = {  # In the docs; as read; as written.
    Rule.POINTS: ("list of `[x, y]`", "list[Vec2]", "Iterable[Iterable[float]]"),
    Rule.POINTS_3D: ("list of `[x, y, z]`", "list[Vec3]", "Iterable[Iterable[float]]"),
    Rule.TRIANGLES: ("list of `[i, j, k]`", "list[list[int]]", "Iterable[Iterable[int]]"),
    Rule.HEIGHTS: ("list of lists of numbers", "list[list[float]]", "Iterable[Iterable[float]]"),
}

Twins = dict[int, Field]  # A field, by the dimensions in which it exists.


def components() -> list[list[Layout]]:
    """Each component's layouts."""
    by_name: dict[str, list[Layout]] = {}
    for layout in (layout for each in DIMENSIONS.values() for layout in each.components):
        by_name.setdefault(layout.name, []).append(layout)
    return list(by_name.values())


def visible(layouts: list[Layout]) -> list[Twins]:
    """A field that only a later layout has comes after the one that it follows there."""
    order: list[str] = []
    for layout in layouts:
        place = 0
        for name in (field.name for field in layout.fields.values() if field.access is not Access.HIDDEN):
            if name not in order:
                order.insert(place, name)
            place = order.index(name) + 1
    return [{each.dimensions: each.fields[name] for each in layouts if name in each.fields} for name in order]


def first(twins: Twins) -> Field:
    return next(iter(twins.values()))


def either(twins: Twins, describe: Callable[[Field, int], str], separator: str = "; ") -> str:
    texts = {count: describe(field, count) for count, field in twins.items()}
    if len(set(texts.values())) == 1:
        return next(iter(texts.values()))
    return separator.join(f"{count}D: {text}" for count, text in texts.items())
