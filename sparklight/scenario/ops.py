"""The ops that are no steps of a scenario: they ask, or name files. Each gives the fields of its reply."""

from pathlib import Path
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from sparklight.build import SIM_VERSION, VERSION
from sparklight.errors import SparklightError
from sparklight.game.view.layouts import DEFAULT_VIEW
from sparklight.jsonfile import read_json
from sparklight.render.pictures import save_picture, size_and_hash, take_picture
from sparklight.scenario import exporting, file_steps, overview
from sparklight.scenario.assertions.screenshot import Side
from sparklight.scenario.event_log import EventFilter
from sparklight.scenario.fields import Count, Model, WorldPath
from sparklight.scenario.playback import Playback
from sparklight.scenario.report import to_json
from sparklight.storage.differences import differences
from sparklight.storage.snapshot_files import write_snapshot
from sparklight.storage.states import State
from sparklight.words import suggest
from sparklight.world import World
from sparklight.world.simulation import state_hash, unwrapped
from sparklight.writing import write_or_refuse

PROTOCOL = 1
TELL = "tell"  # The kind of the event that carries a message.

Reply = dict[str, Any]
_File = Annotated[str, Meta(min_length=1, description="A file.")]


class Op(Model, omit_defaults=True):
    changes_state: ClassVar[bool] = False

    def answer(self, playback: Playback) -> Reply:
        raise NotImplementedError


def _world(playback: Playback) -> World | None:
    return simulation if isinstance(simulation := unwrapped(playback.simulation), World) else None


def standing(playback: Playback) -> Reply:
    return {"steps": playback.frame, "hash": state_hash(playback.simulation)}


class Hello(Op):
    """Says what is being played, and where it stands."""

    def answer(self, playback: Playback) -> Reply:
        world = _world(playback)
        rate = world._core.step_hz if world else getattr(playback.simulation, "step_hz", 60)
        reply = {"protocol": PROTOCOL, "step_hz": int(rate) if rate == int(rate) else rate, **standing(playback)}
        reply |= {"headless": playback.window_size is None, "version": VERSION, "sim_version": SIM_VERSION}
        return reply | (overview.controls(world) if world else {})


class Scene(Op):
    """Gives the camera, entities, lights, UI tree and contacts."""

    name: Annotated[str | None, Meta(description='Only the entities of this name; "*" is a wildcard.')] = None
    components: Annotated[list[str] | None, Meta(description="Only these of each entity's components.")] = None
    limit: Annotated[Count | None, Meta(description="At most so many entities.")] = None

    def answer(self, playback: Playback) -> Reply:
        world = _world(playback)
        scene = overview.scene(world, self.name, self.components, self.limit) if world else playback.dump()
        return {"steps": playback.frame, "scene": scene}


class Get(Op):
    """Gives the value at a path, such as /entities/Hero/Transform/position or /resources."""

    path: WorldPath

    def answer(self, playback: Playback) -> Reply:
        return {"value": playback.member("get")(self.path)}


class Screenshot(Op):
    """Saves a picture of the game."""

    path: _File
    width: Side | None = None
    height: Side | None = None
    size: Annotated[tuple[Side, Side] | None, Meta(description="In place of width and height.")] = None
    ui: bool = True
    debug: Annotated[bool, Meta(description="Draws colliders, joints and contacts too.")] = False

    def __post_init__(self) -> None:
        if self.size and (self.width or self.height):
            raise ValueError('give "size", or "width" and "height", not both')

    def answer(self, playback: Playback) -> Reply:
        from sparklight.render.images import check_suffix

        file, world = playback.places.to_write(self.path, "picture"), _world(playback)
        check_suffix(file)
        logical = (world and world.get("/view")) or getattr(playback.simulation, "view", DEFAULT_VIEW)
        across, down = self.size or (playback.window_size() if playback.window_size else logical)
        width = self.width or (max(1, round(self.height * across / down)) if self.height else across)
        height = self.height or (max(1, round(self.width * down / across)) if self.width else down)
        picture = take_picture(playback.simulation, width, height, self.debug, self.ui)
        save_picture(picture, file)
        *physical, digits = size_and_hash(picture)
        reply = {"path": str(file), "physical": physical, "logical": list(logical), "picture_hash": digits}
        return reply | {"warnings": list(getattr(picture, "warnings", ()))}


class SaveSnapshot(Op):
    """Writes the exact state to a file."""

    path: _File

    def answer(self, playback: Playback) -> Reply:
        file = playback.places.to_write(self.path, "snapshot")
        write_snapshot(playback.simulation, playback.game(), file)
        playback.saved.pop(file, None)
        playback.hands.saved(file)
        return {"path": str(file), **standing(playback)}


class SaveWorld(Op):
    """Writes the world as JSON, to read or edit."""

    path: _File

    def answer(self, playback: Playback) -> Reply:
        file = playback.places.to_write(self.path, "dump")
        data = to_json(playback.dump(), indent=2)
        write_or_refuse(file, data, "E_BRIDGE_IO")
        playback.hands.saved(file)
        return {"path": str(file), **standing(playback)}


class _Load(Op):
    changes_state: ClassVar[bool] = True
    path: _File

    def pour(self, playback: Playback, file: Path) -> None:
        raise NotImplementedError

    def answer(self, playback: Playback) -> Reply:
        simulation, file = playback.simulation, playback.places.to_read(self.path)
        digits, before = state_hash(simulation), getattr(simulation, "snapshot", lambda: None)()
        try:
            self.pour(playback, file)
        except Exception:
            if before is not None and state_hash(simulation) != digits:  # Some faults show only once it is loaded.
                playback.member("restore")(before)
            raise
        playback.hands.loaded(file)
        return {"path": str(file), **standing(playback)}


class LoadSnapshot(_Load):
    """Goes to the state in a snapshot file."""

    def pour(self, playback: Playback, file: Path) -> None:
        file_steps.pour(playback, file)


class LoadWorld(_Load):
    """Takes on the world that save_world wrote."""

    def pour(self, playback: Playback, file: Path) -> None:
        playback.member("load_dump")(read_json(file, "E_BRIDGE_IO", "E_BAD_VALUE"))


class Compare(Op):
    """Says whether the state is that of a snapshot in memory, and where it differs."""

    name: str

    def answer(self, playback: Playback) -> Reply:
        if self.name not in playback.snapshots:
            hint = suggest(self.name, playback.snapshots)
            raise SparklightError("E_SCENARIO_STEP", f'no snapshot called "{self.name}" has been taken{hint}')
        if not _world(playback):
            raise SparklightError("E_SCENARIO_STEP", "only a World's snapshots can be compared")
        found = differences(State(playback.snapshots[self.name]), State.of(playback.simulation), None)
        return {"equal": not found, "differences": [{"path": e.path, "then": e.a, "now": e.b} for e in found]}


class Tell(Op):
    """Gives the game a message, as an event of the kind "tell" in its next step."""

    changes_state: ClassVar[bool] = True
    message: Any
    target: Annotated[str | None, Meta(description="The entity that it is for.")] = None

    def answer(self, playback: Playback) -> Reply:
        playback.member("emit")(TELL, self.target, message=self.message)
        return {}


class Ask(Op):
    """Runs one of the answers that the game's scripts declare."""

    question: str
    arguments: dict[str, Any] = {}  # noqa: RUF012

    def answer(self, playback: Playback) -> Reply:
        return {"answer": playback.member("ask")(self.question, **self.arguments)}


class Listen(Op):
    """Gives the events since the last listen."""

    filter: EventFilter | None = None

    def answer(self, playback: Playback) -> Reply:
        log = playback.events
        (events, lost), log.total_at_listen = log.since(log.total_at_listen), log.total
        chosen = events if self.filter is None else self.filter.among(events)
        return {"events": [each.as_dict() for each in chosen]} | ({"events_lost": lost} if lost else {})


class Export(Op):
    """Writes all that was driven so far as a scenario, which repeats it and ends by asserting the hash."""

    path: _File

    def answer(self, playback: Playback) -> Reply:
        file = playback.places.to_write(self.path, "scenario")
        return {"path": str(file), "scenario_steps": exporting.write(playback, file), **standing(playback)}


class Quit(Op):
    """Ends the server."""

    def answer(self, playback: Playback) -> Reply:
        return standing(playback)


OPS: dict[str, type[Op]] = {
    "hello": Hello,
    "scene": Scene,
    "get": Get,
    "screenshot": Screenshot,
    "save_snapshot": SaveSnapshot,
    "load_snapshot": LoadSnapshot,
    "save_world": SaveWorld,
    "load_world": LoadWorld,
    "compare": Compare,
    "tell": Tell,
    "ask": Ask,
    "listen": Listen,
    "export": Export,
    "quit": Quit,
}
