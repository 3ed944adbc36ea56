import pytest
from game.animation.animation_support import heard, steps_of, trace, world_of

import sparklight as sl

FRAME, X = "/entities/Fox/Animation/frame", "/entities/Fox/Transform/position/0"


def fox(clip, step_hz=60, others=None, systems=(), **fields):
    animation = {"clips": {"a": clip, **(others or {})}, "clip": "a", "frame_size": [16, 8], **fields}
    return world_of({"Fox": {"Sprite": {}, "Animation": animation}}, step_hz=step_hz, systems=systems)


def track(*keys, **more):
    return {"tracks": {"Transform/position/0": [list(key) for key in keys]}, **more}


@pytest.mark.parametrize(
    ("mode", "speed", "frames"),
    [
        ("loop", 1, "001122001122"),
        ("once", 1, "001122222222"),
        ("ping_pong", 1, "001122110011"),
        ("loop", 2, "012012012012"),
        ("loop", 0.5, "000011112222"),
        ("loop", 0, "000000000000"),
        ("loop", -1, "221100221100"),
        ("once", -1, "221100000000"),
    ],
)
def test_each_frame_is_shown_for_its_whole_time(mode, speed, frames):
    world = fox({"frames": [4, 5, 6], "fps": 30, "mode": mode}, speed=speed)
    assert "".join(map(str, trace(world, FRAME, 12))) == frames


def test_frames_have_durations_of_their_own():
    world = fox({"frames": [0, 1, 2], "durations": [0.1, 0.3, 0.2]}, step_hz=10)
    assert trace(world, FRAME, 8) == [0, 1, 1, 1, 2, 2, 0, 1]


def test_a_frame_is_a_cell_of_the_grid_or_a_region():
    world = fox({"frames": [0, 2, 7, [1, 2, 3, 4]], "fps": 60}, columns=3, origin=[1, 5], spacing=[2, 3])
    regions = [[1, 5, 16, 8], [1 + 2 * 18, 5, 16, 8], [1 + 18, 5 + 2 * 11, 16, 8], [1, 2, 3, 4]]
    assert trace(world, "/entities/Fox/Sprite/region", 4) == regions


def test_a_rate_that_is_no_whole_number_of_steps_does_not_drift():
    world = fox({"frames": [0, 1, 2], "fps": 7, "end_event": "lap"})
    assert steps_of(world, 3600, "lap") == [-(-lap * 180 // 7) for lap in range(1, 141)]


@pytest.mark.parametrize(
    ("mode", "speed", "steps"),
    [
        ("loop", 1, [3, 9]),
        ("once", 1, [3]),
        ("ping_pong", 1, [3, 7, 11]),
        ("loop", -1, [3, 9]),
        ("loop", 6, range(1, 13)),
    ],
)
def test_a_frames_event_comes_with_the_first_step_that_shows_it(mode, speed, steps):
    events = [{"frame": 1, "kind": "footstep", "fields": {"foot": "left"}}]
    found = heard(fox({"frames": [0, 1, 2], "fps": 30, "mode": mode, "events": events}, speed=speed), 12, "footstep")
    assert [step for step, _ in found] == list(steps)
    assert (found[0][1].target, found[0][1].fields) == ("Fox", {"clip": "a", "frame": 1, "foot": "left"})


@pytest.mark.parametrize(("speed", "kinds"), [(4, "a b end a b end"), (-4, "b a end b a end")])
def test_events_that_one_step_passes_come_in_order(speed, kinds):
    events = [{"frame": 1, "kind": "b"}, {"frame": 0, "kind": "a"}]
    world = fox({"frames": [0, 1], "fps": 60, "events": events, "end_event": "end"}, speed=speed)
    assert [event.kind for _, event in heard(world, 1)] == kinds.split()


def test_timed_events_come_with_the_step_that_reaches_them_both_ways():
    events = [{"time": time, "kind": "tick"} for time in (0, 0.2, 0.5)]
    world = fox({"duration": 0.5, "mode": "ping_pong", "events": events}, step_hz=10)
    assert steps_of(world, 12, "tick") == [1, 2, 5, 8, 11, 12]


def test_a_clip_ends_once_and_starts_again_from_time_zero():
    world = fox({"frames": [0, 1], "fps": 20, "mode": "once"})
    animation = world.entity("Fox")[sl.Animation]
    for _ in range(2):
        assert trace(world, "/entities/Fox/Animation/finished", 5) == [False] * 5
        assert steps_of(world, 20, "animation_end") == [1]
        assert animation.finished
        animation.time = 0


def test_a_finished_clip_leaves_its_fields_to_the_game():
    world = fox(track((0, 0), (0.1, 1), mode="once"))
    world.step(6)
    world.set(X, 7)
    assert trace(world, X, 2) == [7, 7]


def test_assigning_the_same_clip_does_not_restart_it_and_another_does():
    @sl.system
    def choose(world):
        world.entity("Fox")[sl.Animation].clip = "a" if world.frame < 3 else "b"

    world = fox({"frames": [0, 1, 2, 3], "fps": 60}, others={"b": {"frames": [8, 9], "fps": 60}}, systems=[choose])
    assert trace(world, "/entities/Fox/Sprite/region/0", 6) == [16 * cell for cell in (0, 1, 2, 8, 9, 8)]


def test_a_time_given_with_a_clip_stands():
    world = fox({"frames": [0, 1, 2, 3]}, others={"b": {"frames": [0, 1, 2, 3]}}, time=0.2)
    assert trace(world, FRAME, 1) == [2]
    world.patch("/entities/Fox/Animation", {"clip": "b", "time": 0.3})
    assert trace(world, FRAME, 1) == [3]


def test_a_clip_leads_to_its_next():
    world = fox({"frames": [5, 6], "fps": 60, "mode": "once", "next": "idle"}, others={"idle": {"frames": [1]}})
    assert trace(world, "/entities/Fox/Sprite/region/0", 4) == [80, 96, 16, 16]


def test_keys_hold_outside_their_times_and_each_has_the_ease_of_the_way_to_it():
    world = fox(track((0.2, 1), (0.4, 3), (0.6, 7, "in_quad"), (0.8, 0, "step"), duration=1), step_hz=10)
    assert trace(world, X, 11) == pytest.approx([1, 1, 2, 3, 4, 7, 7, 0, 0, 1, 1])


def test_tracks_go_there_and_back():
    assert trace(fox(track((0, 0), (0.3, 3), mode="ping_pong"), step_hz=10), X, 7) == [1, 2, 3, 2, 1, 0, 1]


def test_a_track_can_switch_a_flag():
    world = fox({"tracks": {"Sprite/visible": [[0, True], [0.2, False]]}, "duration": 0.4}, step_hz=10)
    assert trace(world, "/entities/Fox/Sprite/visible", 5) == [True, False, False, True, True]


def test_a_cross_fade_mixes_two_clips_that_both_go_on():
    world = fox(track((0, 0), (10, 100)), step_hz=10, others={"b": track((0, -50), (10, -250))}, fade=0.4)
    assert trace(world, X, 2) == [1, 2]
    world.entity("Fox")[sl.Animation].clip = "b"
    expected = [(2 + k) * (1 - k / 4) + (-50 - 2 * k) * k / 4 for k in range(1, 5)]
    assert trace(world, X, 5) == pytest.approx([*expected, -60])


def test_a_fade_that_is_interrupted_goes_on_from_where_the_field_is():
    world = fox(track((0, 0)), step_hz=10, others={"b": track((0, 8)), "c": track((0, -4), fade=0.2)}, fade=0.4)
    world.step()
    world.set("/entities/Fox/Animation/clip", "b")
    assert trace(world, X, 2) == [2, 4]
    world.set("/entities/Fox/Animation/clip", "c")
    assert trace(world, X, 3) == [0, -4, -4]


def test_a_track_of_an_entity_that_has_gone_is_passed_over():
    tracks = {f"/entities/{name}/Transform/position/0": [[0, 0], [1, 60]] for name in ("Gone", "Stays")}
    director = {"Animation": {"clips": {"a": {"tracks": tracks}}, "clip": "a"}}
    world = world_of({"Director": director, "Gone": {"Transform": {}}, "Stays": {"Transform": {}}})
    world.step()
    world.remove("/entities/Gone")
    assert heard(world, 2, "log") == []
    assert world.get("/entities/Stays/Transform/position/0") == 3


def test_a_clip_that_starts_without_its_field_warns_once():
    world = world_of({"Fox": {"Animation": {"clips": {"a": track((0, 0), (1, 1))}, "clip": "a"}}})
    [(_, event)] = heard(world, 70, "log")
    assert (event.level, event.code, event.target) == ("warn", "E_PATH_NOT_FOUND", "Fox")


def test_clips_are_edited_through_paths_and_never_lose_a_change_silently():
    world = fox({"frames": [0, 1, 2], "fps": 1})
    animation = world.entity("Fox")[sl.Animation]
    with pytest.raises(TypeError):
        animation.clips["a"]["fps"] = 60
    world.set("/entities/Fox/Animation/clips/a/fps", 60)
    animation.clips = {**animation.clips, "b": {"frames": [3]}}
    assert trace(world, FRAME, 3) == [0, 1, 2]
    assert list(animation.clips) == ["a", "b"]


@pytest.mark.parametrize(
    ("clip", "path", "words"),
    [
        ({}, "", "needs"),
        ({"frams": [0]}, "/frams", 'did you mean "frames"'),
        ({"frames": []}, "/frames", "1 to"),
        ({"frames": [-1]}, "/frames/0", "0"),
        ({"frames": [[0, 0, 0, 4]]}, "/frames/0/2", "1"),
        ({"frames": [0], "fps": 0}, "/fps", "must be from"),
        ({"frames": [0], "durations": [1, 1]}, "/durations", "one for each"),
        ({"frames": [0], "mode": "pingpong"}, "/mode", "ping_pong"),
        ({"frames": [0], "next": "a"}, "/next", "once"),
        ({"frames": [0], "duration": 0.01}, "/duration", "0.1 seconds"),
        ({"frames": [0], "events": [{"frame": 1, "kind": "x"}]}, "/events/0/frame", "0"),
        ({"frames": [0], "events": [{"frame": 0}]}, "/events/0/kind", "kind"),
        (track((1, 0), (1, 2)), "/tracks/Transform~1position~10/1/0", "later"),
        (track((0, [1, 2])), "/tracks/Transform~1position~10/0/1", "takes a number"),
        (track((0, 1, "quad")), "/tracks/Transform~1position~10/0/2", "unknown ease"),
        ({"tracks": {"Sprite/colour": [[0, "#fff"]]}}, "/tracks/Sprite~1colour", 'did you mean "color"'),
        ({"tracks": {"Body/mass": [[0, 1]]}}, "/tracks/Body~1mass", "read-only"),
    ],
)
def test_a_bad_clip_is_refused_with_its_path(clip, path, words):
    with pytest.raises(sl.SparklightError, match=words) as error:
        fox(clip)
    assert (error.value.code, error.value.path) == ("E_SCENE_SCHEMA", f"/entities/0/components/Animation/clips/a{path}")


def test_an_unknown_clip_and_a_missing_grid_are_refused():
    with pytest.raises(sl.SparklightError, match='did you mean "idle"'):
        fox({"frames": [0]}, others={"idle": {"frames": [0]}}).set("/entities/Fox/Animation/clip", "idel")
    with pytest.raises(sl.SparklightError, match="frame_size: it is required"):
        fox({"frames": [0]}, frame_size=None)
    with pytest.raises(sl.SparklightError, match="only 2D"):
        world_of({"Box": {"Animation": {"clips": {"a": {"frames": [0]}}}}}, 3)
