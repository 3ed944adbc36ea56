from sparklight._core import Core


class CrowdMethods:
    _core: Core
