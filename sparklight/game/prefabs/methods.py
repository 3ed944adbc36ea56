from sparklight._core import Core


class PrefabMethods:
    _core: Core
