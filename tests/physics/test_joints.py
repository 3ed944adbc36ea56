import math
from itertools import pairwise

import pytest
from mechanics import Bench, body, box, circle, fixed, floor, joint
from pytest import approx

import sparklight as sl

WEIGHTLESS = {"gravity": [0, 0], "sleep": False}


def weight(name, position, mass=2, **fields):
    return body(name, position, circle(0.2, mass=mass), **fields)


def upward_crossings(values):
    return [i + a / (a - b) for i, (a, b) in enumerate(pairwise(values)) if a < 0 <= b]


@pytest.mark.parametrize("limits", [None, [-3, 3]], ids=["plain", "limited"])
def test_a_pendulum_has_its_period_and_keeps_its_swing(limits, unit):
    start = (3 * math.sin(0.1), -3 * math.cos(0.1))
    bench = Bench(weight("Bob", start), joint("Pivot", "revolute", "Bob", anchor=[0, 0], limits=limits), unit=unit)
    xs = [bench.step().position("Bob")[0] for _ in range(900)]
    first, *_, last = crossings = upward_crossings(xs)
    assert (last - first) / (len(crossings) - 1) / 60 == approx(math.tau * math.sqrt((9 + 0.02) / 30), rel=0.005)
    assert max(xs[-220:]) == approx(start[0], rel=0.03)


@pytest.mark.parametrize("mass", [0.1, 500])
@pytest.mark.parametrize("kind", ["distance", "prismatic", "wheel", "revolute", "weld"])
def test_a_spring_has_its_frequency_whatever_it_carries(kind, mass, unit):
    ends = {"distance": {"anchor_b": [0, -3]}, "prismatic": {"axis": [0, 1]}, "wheel": {}}.get(
        kind, {"anchor": [-2, 0]}
    )
    spring = joint("J", kind, "Bob", spring={"hertz": 1.5}, **ends)
    bench = Bench(weight("Bob", (0, 0), mass, velocity=[0, 0.5]), spring, unit=unit, **WEIGHTLESS)
    ys = [bench.step().position("Bob")[1] for _ in range(300)]
    first, *_, last = crossings = upward_crossings(ys)
    assert 60 * (len(crossings) - 1) / (last - first) == approx(1.5, rel=0.01)
    assert max(ys[-45:]) == approx(0.5 / (math.tau * 1.5), rel=0.12)


def test_a_critically_damped_spring_reaches_its_target_without_overshoot():
    servo = joint("J", "revolute", "Arm", anchor=[0, 0], spring={"hertz": 2, "damping": 1, "target": 1.2})
    bench = Bench(body("Arm", (1, 0), box(2, 0.1)), servo, **WEIGHTLESS)
    angles = [bench.step().get("J", "Joint/position") for _ in range(120)]
    assert max(angles) == approx(1.2, abs=0.005)
    assert angles[14] == approx(1.2 * (1 - (1 + math.pi) * math.exp(-math.pi)), abs=0.03)  # After a quarter second.
    assert bench.get("Arm", "Transform/rotation") == approx(angles[-1], abs=1e-4)


def test_a_springs_force_is_limited():
    spring = {"hertz": 20, "damping": 1, "target": 100, "max_force": 6}
    bench = Bench(weight("It", (0, 0)), joint("J", "prismatic", "It", spring=spring), **WEIGHTLESS).step(60)
    assert bench.velocity("It") == approx([3, 0], abs=0.01)


def test_effort_is_held_until_changed_and_reads_back_in_columns():
    slide, hinge = joint("Slide", "prismatic", "A", axis=[0, 2]), joint("Hinge", "revolute", "B")
    bench = Bench(weight("A", (0, 0)), weight("B", (5, 0), inertia=4), slide, hinge, **WEIGHTLESS)
    bench.world.set_column("Joint", "effort", [6, 20])
    bench.step(120)
    assert bench.world.column("Joint", "speed").tolist() == approx([6, 10], rel=1e-3)
    assert bench.world.column("Joint", "position").tolist() == approx([6, 10], rel=0.005)  # Past a whole turn.
    assert bench.world.column("Joint", "reaction_force").tolist() == [
        approx([0, 6], abs=1e-3),
        approx([0, 0], abs=1e-3),
    ]
    assert bench.get("Hinge", "Joint/reaction_torque") == approx(20, rel=1e-3)
    bench.world.set_column("Joint", "effort", [0, 0])
    assert bench.step(30).world.column("Joint", "speed").tolist() == approx([6, 10], rel=1e-3)


def test_effort_pushes_both_bodies():
    pair = weight("A", (0, 0), 1), weight("B", (1, 0), 3)
    bench = Bench(*pair, joint("J", "prismatic", "A", "B", effort=3), **WEIGHTLESS).step(60)
    assert [bench.velocity("A")[0], bench.velocity("B")[0]] == approx([-3, 1], rel=1e-3)


def test_a_weld_reports_the_load_of_its_beam():
    bench = Bench(body("Beam", (1, 0), box(2, 0.1, mass=3)), joint("J", "weld", "Beam", anchor=[0, 0])).step(25)
    assert bench.get("J", "Joint/reaction_force") == approx([0, 30], abs=0.1)
    assert bench.get("J", "Joint/reaction_torque") == approx(30, abs=0.1)
    assert bench.position("Beam") == approx([1, 0], abs=0.002)


def test_a_rope_is_slack_until_its_limit(unit):
    rope = joint("Rope", "distance", "Bob", anchor_b=[0, 0], limits=[0, 3 * unit])
    bench = Bench(weight("Bob", (0, -1)), rope, unit=unit).step(30)
    assert bench.velocity("Bob")[1] == approx(-5, abs=0.01)
    assert bench.step(90).position("Bob") == approx([0, -3], abs=0.01)
    assert bench.get("Rope", "Joint/position") == approx(3 * unit, rel=0.005)


def test_a_rod_takes_the_length_that_it_is_given(unit):
    bench = Bench(weight("Bob", (0, -1)), joint("Rod", "distance", "Bob", anchor_b=[0, 0]), unit=unit)
    assert bench.get("Rod", "Joint/length") == unit
    assert not bench.step(90).get("Bob", "Body/awake")
    bench.set("Rod", "Joint/length", 2 * unit)
    assert bench.step(60).position("Bob") == approx([0, -2], abs=0.01)


@pytest.mark.parametrize("kind", ["revolute", "prismatic"])
def test_a_motor_runs_up_to_its_limit_and_no_further(kind):
    driven = joint("J", kind, "It", motor={"speed": 4, "max_force": 1e6}, limits=[-1, 7])
    bench = Bench(weight("It", (0, 0)), driven, **WEIGHTLESS).step(60)
    assert [bench.get("J", "Joint/position"), bench.get("J", "Joint/speed")] == approx([4, 4], abs=0.03)
    assert bench.step(120).get("J", "Joint/position") == approx(7, abs=0.01)


def test_a_slow_motor_does_not_fall_asleep():
    bench = Bench(weight("It", (0, 0)), joint("J", "revolute", "It", motor={"speed": 0.01, "max_force": 9})).step(600)
    assert bench.get("J", "Joint/position") == approx(0.1, rel=0.01)


def test_a_cart_on_plain_wheels_rolls_at_its_motors_speed(unit):
    parts = [floor(), body("Cart", (0, 0.8), box(2, 0.3))]
    for x in (-1, 1):
        parts.append(body(f"Wheel{x}", (x, 0.4), circle(0.4)))
        parts.append(joint(f"Axle{x}", "wheel", "Cart", f"Wheel{x}", motor={"speed": -5, "max_force": 0.5 * unit**4}))
    bench = Bench(*parts, unit=unit).step(180)
    assert [*bench.velocity("Cart"), bench.position("Cart")[1]] == approx([2, 0, 0.8], abs=0.01)


def test_jointed_bodies_collide_only_when_told_to():
    pair = body("A", (0, 0), box(1, 1)), body("B", (0.5, 0), box(1, 1))
    bench = Bench(*pair, joint("J", "prismatic", "A", "B"), **WEIGHTLESS).step(30)
    assert (bench.position("B"), bench.events) == ([0.5, 0], [])
    bench.set("J", "Joint/collide", True)
    assert bench.step(60).get("J", "Joint/position") == approx(0.5, abs=0.01)
    bench.set("J", "Joint/collide", False)
    assert [event.kind for event in bench.step().events] == ["collision_begin", "collision_end"]


@pytest.mark.parametrize(("rating", "breaks"), [(19, True), (23, False)])
def test_a_joint_breaks_past_its_rating(rating, breaks):
    bench = Bench(weight("It", (0, 0)), joint("J", "revolute", "It", anchor=[0, 1], break_force=rating)).step(60)
    assert (bench.count("joint_break"), "J" not in bench.world.entity_names()) == (breaks, breaks)


def test_removing_a_body_removes_its_joints_and_wakes_the_rest():
    post = fixed("Post", (0, 1), circle(0.1))
    links = joint("Top", "revolute", "Post", "A", anchor=[0, 1]), joint("Low", "revolute", "A", "B", anchor=[0, 0])
    bench = Bench(post, weight("A", (0, 0)), weight("B", (0, -1)), *links).step(90)
    assert not bench.get("B", "Body/awake")
    bench.world.remove("/entities/Post")
    assert bench.step(30).world.entity_names() == ["A", "B", "Low"]
    assert bench.velocity("B") == approx([0, -5], abs=0.01)


def test_a_disabled_body_lets_go_and_takes_hold_again():
    hook = body("Hook", (0, 1), circle(0.1), type="kinematic")
    bench = Bench(hook, weight("It", (0, 0)), joint("J", "weld", "Hook", "It")).step(10)
    bench.set("Hook", "Body/enabled", False)
    assert bench.step(6).velocity("It")[1] == approx(-1, abs=0.01)
    bench.set("Hook", "Body/enabled", True)
    assert bench.step(60).position("It") == approx([0, 0], abs=0.01)


def test_readings_follow_an_edit_at_once():
    bench = Bench(weight("It", (0, 0)), joint("J", "revolute", "It"))
    bench.world.patch("/entities/It", {"Transform": {"rotation": 0.5}, "Body": {"angular_velocity": 2}})
    assert [bench.get("J", "Joint/position"), bench.get("J", "Joint/speed")] == approx([0.5, 2])


def test_a_long_chain_holds_a_heavy_weight(unit):
    links = [body(f"L{i}", (i * 0.5 + 0.25, 0), box(0.5, 0.1, density=20 if i == 19 else 1)) for i in range(20)]
    pins = [joint(f"J{i}", "revolute", f"L{i}", f"L{i - 1}" if i else None, anchor=[i * 0.5, 0]) for i in range(20)]
    bench = Bench(*links, *pins, unit=unit)
    assert max(math.hypot(*bench.step().position("L19")) for _ in range(400)) < 9.75 * 1.08


BAD_JOINTS = {
    "a": {"type": "weld", "a": "Nobody"},
    "b": {"type": "weld", "a": "It", "b": "It"},
    "limits": {"type": "revolute", "a": "It", "limits": [1, -1]},
    "axis": {"type": "prismatic", "a": "It", "axis": [0, 0]},
    "anchor_b": {"type": "distance", "a": "It"},
    "motor": {"type": "weld", "a": "It", "motor": {"speed": 1, "max_force": 1}},
}


@pytest.mark.parametrize("field", BAD_JOINTS)
def test_a_bad_joint_is_refused_with_its_path(field):
    world = Bench(weight("It", (0, 0))).world
    before = world.hash()
    with pytest.raises(sl.SparklightError) as caught:
        world.spawn("J", {"Joint": BAD_JOINTS[field]})
    assert (caught.value.code, caught.value.path) == ("E_BAD_VALUE", f"/entities/J/Joint/{field}")
    assert world.hash() == before


def test_a_slight_effort_does_not_fall_asleep():
    bench = Bench(weight("Load", (0, 0), 100), joint("J", "prismatic", "Load", effort=5), gravity=[0, 0]).step(600)
    assert bench.position("Load")[0] == approx(2.5, rel=0.01)


@pytest.mark.parametrize(
    ("fields", "angle"), [({"motor": {"speed": 1, "max_force": 1e4}}, 1), ({"limits": [-0.2, 0.2]}, -0.2)]
)
def test_a_hinge_drives_and_stops_a_small_body_on_a_long_arm(fields, angle):
    bead = body("Bead", (5, 0), circle(0.02, mass=1))
    bench = Bench(bead, joint("J", "revolute", "Bead", anchor=[0, 0], **fields)).step(60)
    assert bench.position("Bead") == approx([5 * math.cos(angle), 5 * math.sin(angle)], abs=0.02)


def test_a_body_with_no_collider_swings_on_a_hinge(unit):
    bob = {"name": "Bob", "components": {"Transform": {"position": [2, 0]}, "Body": {}}}
    bench = Bench(bob, joint("Pivot", "revolute", "Bob", anchor=[0, 0]), unit=unit)
    assert max(math.hypot(*bench.step().velocity("Bob")) for _ in range(70)) == approx(math.sqrt(2 * 10 * 2), rel=0.01)
