from sparklight._state.fields import Field, Kind, Layout, Rule
from sparklight.game.feature import Feature, Key

DEFAULT_VIEW = (640, 360)
LONGEST_SIDE = 8192

VIEW = Layout("view", [Field("view", Kind.I32, count=2, rule=Rule.POSITIVE, required=True)])

_MEANING = (
    "`[width, height]`: a logical size, which pictures and windows scale and letterbox. "
    "The camera's `zoom`, the UI and the mouse count in its pixels."
)

FEATURE = Feature(
    singles=(VIEW,),
    checks={
        VIEW.name: lambda _, values, __: (
            ("view", f"each side is at most {LONGEST_SIDE}") if max(values["view"]) > LONGEST_SIDE else None
        )
    },
    keys={"view": Key("view.size:ViewPlace", (VIEW.name,), "view.size:schema", _MEANING)},
)
