"""Every feature, in the order of their stages and painters."""

from sparklight.game.animation.layouts import FEATURE as ANIMATION
from sparklight.game.controls.layouts import FEATURE as CONTROLS
from sparklight.game.crowds.layouts import FEATURE as CROWDS
from sparklight.game.particles.layouts import FEATURE as PARTICLES
from sparklight.game.prefabs.layouts import FEATURE as PREFABS
from sparklight.game.saves.layouts import FEATURE as SAVES
from sparklight.game.sound.layouts import FEATURE as SOUND
from sparklight.game.tiles.layouts import FEATURE as TILES
from sparklight.game.ui.layouts import FEATURE as UI
from sparklight.game.view.layouts import FEATURE as VIEW

# Saves come last, so that a slot is written only once every other stage has succeeded.
FEATURES = (VIEW, CONTROLS, TILES, CROWDS, ANIMATION, PARTICLES, SOUND, UI, PREFABS, SAVES)

SINGLES = {layout.name: layout for each in FEATURES for layout in each.singles}
LISTS = {layout.name: layout for each in FEATURES for layout in each.lists}
PLACELESS = frozenset(name for each in FEATURES for name in each.placeless)
CHECKS = {name: check for each in FEATURES for name, check in each.checks.items()}
AUDITS = [hook for each in FEATURES for hook in each.audits]
STAGES = [stage for each in FEATURES for stage in each.stages]
PAINTERS = [hook for each in FEATURES for hook in each.painters]
KEYS = {name: key for each in FEATURES for name, key in each.keys.items()}
READERS = {suffix: reader for each in FEATURES for suffix, reader in each.readers.items()}
