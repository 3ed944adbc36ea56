from typing import Self, final

from sparklight._state.region import Region
from sparklight._state.store import Store

@final
class Roster:
    def __new__(cls, store: Store, region: Region) -> Self: ...
    def within(self, instance: str) -> list[tuple[int, int]]: ...
