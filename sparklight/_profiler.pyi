from typing import Self, final

from sparklight._physics.d2.engine import Physics

@final
class Profiler:
    def __new__(cls, physics: Physics) -> Self: ...
    def read(self) -> dict[str, float]: ...
