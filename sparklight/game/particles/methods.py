from sparklight._core import Core


class ParticleMethods:
    _core: Core
