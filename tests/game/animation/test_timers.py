from fractions import Fraction
from math import ceil

import pytest
from game.animation.animation_support import heard, steps_of, trace, world_of

import sparklight as sl


@pytest.mark.parametrize("period", ["0.1", "0.025", "0.007", "1.234"])
def test_a_repeating_timer_does_not_drift(period):
    world, steps = world_of({"Bell": {"Timer": {"duration": float(period), "repeat": True}}}), Fraction(period) * 60
    assert steps_of(world, 3000, "timer") == [ceil(steps * lap) for lap in range(1, int(3000 / steps) + 1)]


def test_an_hour_is_exact():
    world = world_of({"Bell": {"Timer": {"duration": 3600}}}, step_hz=30)
    world.step(30 * 3600 - 2)
    assert steps_of(world, 4, "timer") == [2]


def test_timers_give_their_events_and_go():
    world = world_of({"Bomb": {}})
    world.start_timer(0.5, "boom", "Bomb", fields={"radius": 3})
    world.start_timer(0.1, "hiss", "Bomb")
    holder = world.start_timer(0, "now")
    found = [(step, event.kind, event.target, event.fields) for step, event in heard(world, 60)]
    assert found == [
        (1, "now", f"#{holder.id}", {}),
        (1, "despawn", f"#{holder.id}", {}),
        (6, "hiss", "Bomb", {}),
        (30, "boom", "Bomb", {"radius": 3}),
    ]
    assert world.get("/entities") == {"Bomb": {}}


def test_an_entity_is_removed_with_its_children_whatever_their_own_timers():
    world = world_of({"Ship": {"Transform": {}}, "Flame": {"Parent": {"entity": "Ship"}}})
    world.remove_after("Ship", 0.05)
    world.remove_after("Flame", 0.05)
    assert [(step, event.kind) for step, event in heard(world, 5)] == [(3, "despawn")] * 2


def test_a_pause_holds_all_but_what_asks_to_go_on():
    world = world_of(
        {"Box": {"Transform": {}}, "Held": {"Timer": {"duration": 0.1, "event": "held", "running": False}}}
    )
    world.start_timer(0.1, "game")
    world.start_timer(0.1, "menu", while_paused=True)
    world.tween("Box", "Transform/position/0", 60, 1)
    world.tween("Box", "Transform/position/1", 60, 1, while_paused=True)
    world.step(2)
    world.set("/paused", True)
    assert [(step, event.kind) for step, event in heard(world, 10)] == [(4, "menu"), (4, "despawn")]
    world.set("/paused", False)
    assert [(step, event.kind) for step, event in heard(world, 10)] == [(4, "game"), (4, "despawn")]
    assert trace(world, "/entities/Box/Transform/position", 1) == [[13, 23]]


def test_a_game_with_a_timer_of_its_own_is_told_so():
    @sl.component
    class Timer:
        left: float = 1.0

    world = world_of({"Bomb": {"Timer": {"left": 2}}}, components=[Timer])
    world.step()
    with pytest.raises(sl.SparklightError, match="Timer of its own"):
        world.remove_after("Bomb", 1)


@pytest.mark.parametrize(
    "components",
    [
        {"Timer": {"duration": 2e6}},
        {"Tween": {"path": "Transform/rotation", "to": 1, "duration": 1, "delay": 2e6}},
        {"Animation": {"clips": {"a": {"duration": 2e6}}}},
        {"Animation": {"clips": {"a": {"duration": 1}}, "speed": -1001}},
    ],
)
def test_a_time_past_its_limit_has_that_code(components):
    with pytest.raises(sl.SparklightError, match=r"^E_LIMIT"):
        sl.World().spawn(None, components)
