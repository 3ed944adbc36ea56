from sparklight.game.feature import Feature

FEATURE = Feature()
