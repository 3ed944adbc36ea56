from sparklight._core import Core
from sparklight._state.component import Component

def sprite_rows(core: Core, sprites: Component) -> tuple[bytes, list[str]]: ...
