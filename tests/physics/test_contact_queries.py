import pytest
from physics.query_support import box, circle, in_both_units, thing, world_of


def on_a_floor(*entities, meter=1, **floor):
    ground = thing("Floor", (0, -meter), box(200 * meter, 2 * meter, **floor))
    return world_of(ground, *entities, gravity=[0, -10 * meter], units_per_meter=meter)


@in_both_units
@pytest.mark.parametrize(("frames", "is_awake"), [(20, True), (120, False)])
def test_a_stacks_contacts_carry_its_weight(meter, frames, is_awake):
    low, high = (
        thing(name, (3 * meter, y * meter), box(meter, meter, mass=mass), type="dynamic")
        for name, y, mass in [("Low", 0.5, 2), ("High", 1.5, 1)]
    )
    world = on_a_floor(low, high, meter=meter)
    world.step(frames)
    assert world.get("/entities/Low/Body/awake") is is_awake
    below, above = world.contacts("Low")
    assert (below.other.name, above.other.name) == ("Floor", "High")
    assert [*below.normal, *above.normal] == pytest.approx([0, 1, 0, -1], abs=1e-3)
    assert [*below.point, *above.point] == pytest.approx([3 * meter, 0, 3 * meter, meter], abs=0.005 * meter)
    assert [below.impulse, above.impulse] == pytest.approx([30 * meter / 60, 10 * meter / 60], rel=0.02)
    (mirrored,) = world.contacts("High")
    assert (mirrored.point, mirrored.normal, mirrored.impulse) == (above.point, -above.normal, above.impulse)


def test_a_bounce_reports_the_momentum_that_it_turned():
    world = on_a_floor(
        thing("Ball", (0, 1.05), circle(0.5, mass=2), velocity=[0, -6], gravity_scale=0), restitution=0.5
    )
    impulses = []
    for _ in range(20):
        world.step()
        impulses += [contact.impulse for contact in world.contacts("Ball")]
    assert sum(impulses) == pytest.approx(2 * (6 + 3), rel=0.02)


def test_point_and_depth_are_where_the_bodies_lie_now():
    world = on_a_floor(thing("Ball", (0, 0.5), circle(0.5), velocity=[12, 0], angular_velocity=-24))
    world.step(5)
    assert world.contacts("Ball")[0].point.x == pytest.approx(
        world.get("/entities/Ball/Transform/position/0"), abs=1e-4
    )
    world.set("/entities/Ball/Transform/position/1", 0.4)
    assert world.contacts("Floor")[0].depth == pytest.approx(0.1, abs=1e-5)


def test_a_body_that_has_jumped_touches_nothing():
    world = on_a_floor(thing("Hero", (0, 0.5), box(1, 1), type="dynamic"))
    world.step(10)
    assert len(world.contacts("Hero")) == 1
    world.apply_impulse("Hero", (0, 1))
    world.step()
    assert world.contacts("Hero") == []


def test_near_misses_and_sensors_are_no_contacts():
    hovering = thing("Near", (0, 0.51), box(1, 1), gravity_scale=0)
    world = on_a_floor(hovering, thing("Zone", (0, 1), box(3, 3, sensor=True)), {"name": "Nothing"})
    world.step(3)
    assert [world.contacts(name) for name in ("Near", "Zone", "Nothing")] == [[], [], []]


def test_compounds_name_both_colliders_in_order():
    tiles = [box(2, 1, offset=[x, 0]) for x in (3, 9, -3)]
    feet = [circle(0.5, offset=[-3, 0]), circle(0.5, offset=[3, 0])]
    world = world_of(thing("Cart", (0, 1), feet, type="dynamic"), thing("Tiles", (0, 0), tiles), gravity=[0, -10])
    world.step(5)
    assert [(each.collider, each.other_collider) for each in world.contacts("Cart")] == [(0, 2), (1, 0)]
    assert [(each.collider, each.other_collider) for each in world.contacts("Tiles")] == [(0, 1), (2, 0)]
