from typing import final

from sparklight._state.vectors import Vec2
from sparklight.world._views import Entity

class Finding: ...

@final
class Hit(Finding):
    """Where a ray or a cast shape met a collider. `normal` points out of the collider."""

    __match_args__ = ("entity", "collider", "point", "normal", "distance")
    @property
    def entity(self) -> Entity: ...
    @property
    def collider(self) -> int: ...
    @property
    def point(self) -> Vec2: ...
    @property
    def normal(self) -> Vec2: ...
    @property
    def distance(self) -> float: ...

@final
class Overlap(Finding):
    """A collider that a point or a shape overlaps. `collider` is its index in the entity's compound."""

    __match_args__ = ("entity", "collider")
    @property
    def entity(self) -> Entity: ...
    @property
    def collider(self) -> int: ...

@final
class Contact(Finding):
    """Where an entity touches `other`. `normal` points away from `other`, which is the way that `impulse` pushed."""

    __match_args__ = ("other", "collider", "other_collider", "point", "normal", "depth", "impulse")
    @property
    def other(self) -> Entity: ...
    @property
    def collider(self) -> int: ...
    @property
    def other_collider(self) -> int: ...
    @property
    def point(self) -> Vec2: ...
    @property
    def normal(self) -> Vec2: ...
    @property
    def depth(self) -> float: ...
    @property
    def impulse(self) -> float: ...
