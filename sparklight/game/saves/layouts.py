from sparklight._state.fields import Field, Kind, Layout
from sparklight.game.feature import Feature, Hook, Key, Stage

SAVED_EVENT = "slot_saved"

# Each is an object by slot, and has its row only while that is not empty.
SAVES = Layout("saves", [Field("slots", Kind.JSON, required=True)])
REQUESTS = Layout("save_requests", [Field("slots", Kind.JSON, required=True)])  # Of the running step. Null empties one.

_MEANING = "JSON values for the save slots that hold nothing yet."

FEATURE = Feature(
    singles=(SAVES, REQUESTS),
    audits=(Hook("saves.slots:audit", (SAVES.name, REQUESTS.name)),),
    stages=(
        Stage("saves.slots:drop_requests", (REQUESTS.name,), before_systems=True, while_paused=True),
        Stage("saves.slots:grant_requests", (REQUESTS.name,), while_paused=True),
    ),
    keys={"saves": Key("saves.places:SavesPlace", (SAVES.name,), "saves.places:schema", _MEANING)},
)
