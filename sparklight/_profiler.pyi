from typing import Self

from sparklight._physics.d2.engine import Physics

class Profiler:
    def __new__(cls, physics: Physics) -> Self: ...
    def read(self) -> dict[str, float]: ...
