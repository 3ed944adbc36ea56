from sparklight._core import Core


class SaveMethods:
    _core: Core
