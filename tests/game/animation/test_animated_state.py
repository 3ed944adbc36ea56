"""Animation is state like any other."""

import json

import pytest
from game.animation.animation_support import world_of

import sparklight as sl
from sparklight._state import packing
from sparklight._state.store import handle_of
from sparklight.storage.snapshot_files import verify_snapshot

CLIPS = {
    "a": {"frames": [0, 1, 2], "tracks": {"Sprite/offset": [[0, [0, 0]], [0.3, [1, 2]]]}, "end_event": "lap"},
    "b": {"tracks": {"Sprite/offset": [[0, [3, 3]], [1, [0, 0]]], "Sprite/color": [[0, "#f00"]]}, "fade": 0.5},
}


def busy_world():
    """It is in the middle of a fade, of tweens, of a timer and of a camera's lag."""
    lift = {
        "Body": {"type": "kinematic"},
        "Sprite": {},
        "Animation": {"clips": CLIPS, "clip": "a", "frame_size": [8, 8]},
    }
    world = world_of({"Lift": lift, "Camera": {"CameraFollow": {"target": "Lift", "smoothing": 0.3}}})
    world.tween("Lift", "Transform/position", (4, 1), 0.4, ease="in_out_elastic", mode="ping_pong")
    world.tween("/camera", "zoom", 9, 5)
    world.start_timer(0.11, "tick", "Lift", repeat=True)
    world.step(7)
    world.entity("Lift")[sl.Animation].clip = "b"
    world.tween("/camera", "zoom", 30, 0.5)
    world.tween("Lift", "Sprite/size/0", 3, 0.2, delay=0.2)
    world.step(7)
    return world


def future(world):
    return [(world.step(), world.get("/entities"), world.get("/camera"), world.events()) for _ in range(40)]


def test_a_snapshot_has_the_same_future_whatever_has_been_cached_since():
    world = busy_world()
    snapshot, expected, ending = world.snapshot(), future(world), world.hash()
    world.set("/entities/Lift/Animation/clips/b/tracks/Sprite~1offset/0/1", [9, 9])
    world.tween("Lift", "Transform/position", (-4, 0), 1)
    world.step()
    for each in (snapshot, sl.Snapshot.from_bytes(bytes(snapshot))):
        world.restore(each)
        assert (future(world), world.hash()) == (expected, ending)


def test_a_dump_has_the_same_future():
    world, other = busy_world(), world_of({})
    other.load_dump(json.loads(json.dumps(world.dump())))
    assert future(other) == future(world)


def test_calls_between_steps_are_repeated_from_the_journal(tmp_path):
    world = busy_world()
    world.entity("Lift")[sl.Tween][1].path = "Sprite/size/1"
    world.step()
    sl.save_snapshot(world, tmp_path / "busy.snapshot")
    verify_snapshot(tmp_path / "busy.snapshot")


@pytest.mark.parametrize("value", [-1e300, 1e300, 5e-324])
def test_wild_hidden_times_do_no_harm(value):
    world = busy_world()
    dump = world.dump()
    hidden = dump["entities"][0]["internal"]["Animation"][0]
    for key in ("_time", "_fading_time", "_fade_time", "_fade_length"):
        dump["entities"][0]["internal"]["Animation"] = [hidden | {key: value}]
        world.load_dump(dump)
        world.step(3)
        world.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))


def test_a_tween_whose_start_a_snapshot_forged_is_reported():
    world = sl.World()
    world.spawn("Box", {"Transform": {}, "Tween": {"path": "Transform/rotation", "to": 1, "start": 0.5, "duration": 1}})
    state = packing.unpack(bytes(world.snapshot()))
    old, new = (handle_of(text).to_bytes(8, "little") for text in ("0.5", "null"))
    rows = {name: bytes(each).replace(old, new) for name, each in state.rows.items()}
    forged = state._replace(rows=rows, texts=state.texts | {handle_of("null"): "null"})
    frozen = forged.frozen(world._core.store.regions)
    world.restore(sl.Snapshot.from_bytes(packing.pack(frozen, world._core.program.layouts, 0)))
    world.step()
    assert "not null" in str(world.events())
