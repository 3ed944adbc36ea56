from sparklight._core import Core


class UiMethods:
    _core: Core
