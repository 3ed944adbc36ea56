"""The methods that the features give to World."""

from sparklight.game.animation.methods import AnimationMethods
from sparklight.game.controls.methods import ControlMethods
from sparklight.game.crowds.methods import CrowdMethods
from sparklight.game.particles.methods import ParticleMethods
from sparklight.game.prefabs.methods import PrefabMethods
from sparklight.game.saves.methods import SaveMethods
from sparklight.game.sound.methods import SoundMethods
from sparklight.game.tiles.methods import TileMethods
from sparklight.game.ui.methods import UiMethods


class GameMethods(
    AnimationMethods,
    ControlMethods,
    CrowdMethods,
    ParticleMethods,
    PrefabMethods,
    SaveMethods,
    SoundMethods,
    TileMethods,
    UiMethods,
):
    pass
