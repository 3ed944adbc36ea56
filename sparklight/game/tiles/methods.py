from sparklight._core import Core


class TileMethods:
    _core: Core
