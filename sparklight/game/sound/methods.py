from sparklight._core import Core


class SoundMethods:
    _core: Core
