from sparklight._core import Core


class AnimationMethods:
    _core: Core
