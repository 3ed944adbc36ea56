from collections.abc import Callable
from typing import Any

from sparklight._core import Core

def get(core: Core, path: str, general: Callable[[Core, str], Any]) -> Any: ...
def put(core: Core, path: str, value: Any, general: Callable[[Core, str, Any], None]) -> None: ...
