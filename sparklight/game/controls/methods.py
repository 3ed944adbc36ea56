from sparklight._core import Core


class ControlMethods:
    _core: Core
