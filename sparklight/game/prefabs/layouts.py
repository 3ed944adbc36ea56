from sparklight._state.fields import Field, Kind, Layout, component
from sparklight.game.feature import Feature

INSTANCE = "Instance"


def _instance() -> Layout:
    doc = "The instance's name, or for an unnamed one, its root's `#id`."
    return component(
        INSTANCE,
        [Field("name", Kind.TEXT, required=True, doc=doc)],
        doc="Marks the entities of a prefab's instance, so that they can be found and removed together.",
    )


FEATURE = Feature(components={2: (_instance(),), 3: (_instance(),)}, placeless=(INSTANCE,))
