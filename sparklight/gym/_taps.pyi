from typing import Self

from sparklight._core import Core
from sparklight._state.component import Component
from sparklight.gym.plans import Plan

WAYS: tuple[str, ...]

class Tap:
    def __new__(cls, core: Core, plan: Plan, column: int) -> Self: ...

def is_drive(component: Component, field: str) -> bool: ...
