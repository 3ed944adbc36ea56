"""Seeded scenes and edits that use every feature of physics. Run as a program, it prints their final hashes."""

import math
import sys
from random import Random

from mechanics import body, box, capsule, chain, circle, fixed, joint, polygon

import sparklight as sl


def random_shape(dice):
    size, kind = dice.uniform(0.15, 0.6), dice.randrange(6)
    if kind == 0:
        return circle(size)
    if kind == 1:
        return capsule(size / 2, size * 2)
    if kind in (2, 3):
        return box(size * 2, dice.uniform(0.1, 1))
    if kind == 4:
        return polygon((-size, -size), (size, -size), (size / 2, size), (-size / 3, size / 2))
    return polygon((-size, -size), (size, -size), (size, size), (0, -size / 3), (-size, size))


def random_collider(dice):
    def one():
        extras = {
            "restitution": dice.random(),
            "friction": dice.random(),
            "density": dice.uniform(0.2, 8),
            "sensor": True,
            "one_way": True,
            "group": dice.randrange(3),
            "layer": dice.randrange(1, 4),
            "surface_velocity": [dice.uniform(-2, 2), 0],
            "offset": [dice.uniform(-0.4, 0.4), dice.uniform(-0.4, 0.4)],
            "rotation": dice.uniform(-3, 3),
        }
        return random_shape(dice) | {key: value for key, value in extras.items() if dice.random() < 0.12}

    return [one() for _ in range(dice.randrange(1, 4))] if dice.random() < 0.2 else one()


def random_point(dice):
    return [dice.uniform(-7, 7), dice.uniform(0.5, 9)]


def random_body(dice, name):
    speed = 90 if dice.random() < 0.1 else 3
    fields = {
        "velocity": [dice.uniform(-speed, speed), dice.uniform(-speed, speed)],
        "angular_velocity": dice.uniform(-5, 5),
        "bullet": dice.random() < 0.1,
        "fixed_rotation": dice.random() < 0.1,
        "linear_damping": dice.choice([0, 0, 2]),
    }
    if dice.random() < 0.05:
        fields |= {"type": "kinematic", "velocity": [dice.uniform(-1, 1), 0]}
    return body(name, random_point(dice), random_collider(dice), dice.uniform(-3, 3), **fields)


def random_joint(dice, name, names):
    a, b = dice.sample(names, 2)
    kind = dice.choice(["revolute", "revolute", "prismatic", "distance", "weld", "wheel"])
    extras = {"spring": {"hertz": dice.uniform(0.5, 8), "damping": dice.random()}, "break_force": 80, "collide": True}
    if kind != "weld":
        extras |= {"limits": [0, dice.uniform(0, 3)], "motor": {"speed": dice.uniform(-3, 3), "max_force": 5}}
        extras |= {"effort": dice.uniform(-1, 1)}
    fields = {key: value for key, value in extras.items() if dice.random() < 0.25}
    if kind == "distance":
        fields["anchor_b"] = random_point(dice)
    return joint(name, kind, a, b if dice.random() < 0.8 else None, **fields)


def random_scene(dice, count):
    tiles = [fixed(f"Tile{x}", (x * 2, -0.5), box(2, 1)) for x in range(-4, 5)]
    pen = fixed("Pen", (0, 0), chain((-9, -0.5), (-9, 12), (0, 14), (9, 12), (9, -0.5)))
    ledges = [fixed(f"Ledge{i}", random_point(dice), random_collider(dice)) for i in range(4)]
    bodies = [random_body(dice, f"Body{i}") for i in range(count)]
    joints = [random_joint(dice, f"Joint{i}", [each["name"] for each in bodies]) for i in range(count // 8)]
    settings = {"sleep": dice.random() < 0.8, "substeps": dice.choice([1, 3, 4, 4])}
    return {"version": 1, "entities": [*tiles, pen, *ledges, *bodies, *joints], **settings}


def calm_scene(dice):
    """Stacks, some of them jointed or on a platform, which all fall asleep."""
    entities = [fixed(f"Tile{x}", (x * 2, -0.5), box(2, 1)) for x in range(-4, 4)]
    entities += [body("Lift", (8, -0.5), box(2, 1), type="kinematic"), fixed("Zone", (0, 1), box(9, 1, sensor=True))]
    for x in range(-8, 9, 2):
        entities += [body(f"Crate{x}_{y}", (x, y + 0.5), box(1, 1)) for y in range(3)]
        if dice.random() < 0.5:
            entities.append(joint(f"Tie{x}", dice.choice(["weld", "revolute"]), f"Crate{x}_1", f"Crate{x}_2"))
    return {"version": 1, "entities": entities}


def random_edit(dice, world):
    """Makes one edit. What it is depends only on the dice and the world's state."""
    bodies = [f"#{each}" for each in world.ids("Body")]
    joints = [f"#{each}" for each in world.ids("Joint")]
    if len(bodies) < 4:
        world.spawn(None, random_body(dice, None)["components"])
        return
    one, solid = f"/entities/{dice.choice(bodies)}", f"/entities/#{dice.choice(world.ids('Collider').tolist())}"
    edits = [
        lambda: world.spawn(None, random_body(dice, None)["components"]),
        lambda: world.spawn(None, random_body(dice, None)["components"]),
        lambda: world.spawn(None, fixed(None, random_point(dice), random_collider(dice))["components"]),
        lambda: world.spawn(None, random_joint(dice, None, bodies)["components"]),
        lambda: world.remove(one),
        lambda: world.remove(dice.choice([solid, f"{solid}/Collider", f"{one}/Body"])),
        lambda: world.set(f"{solid}/Collider", random_collider(dice)),
        lambda: world.set(f"{solid}/Transform/position", random_point(dice)),
        lambda: world.set(f"{solid}/Transform/rotation", dice.uniform(-4, 4)),
        lambda: world.patch(solid, {"Body": {"type": dice.choice(["dynamic", "kinematic", "static"])}}),
        lambda: world.set(f"{one}/Body/velocity", [dice.uniform(-60, 60), dice.uniform(-60, 60)]),
        lambda: world.set(f"{one}/Body/force", [dice.uniform(-50, 50), 0]),
        lambda: world.set(f"{one}/Body/enabled", dice.random() < 0.5),
        lambda: world.set(f"{one}/Body/center_of_mass", dice.choice([None, [0.2, 0]])),
        lambda: world.set("/gravity", [dice.uniform(-2, 2), -10]),
    ]
    if joints:
        link = f"/entities/{dice.choice(joints)}"
        edits += [
            lambda: world.remove(dice.choice([link, f"{link}/Joint"])),
            lambda: world.set(f"{link}/Joint/collide", dice.random() < 0.5),
            lambda: world.set(f"{link}/Joint/spring", dice.choice([None, {"hertz": 3}])),
            lambda: world.set(f"{link}/Joint/anchor", random_point(dice)),
        ]
    dice.choice(edits)()


def play_frame(world, seed):
    """One frame, with edits that depend on the seed and the frame alone. They pause now and then, so things sleep."""
    dice = Random(seed * 100_003 + world.frame)
    while world.frame % 200 < 80 and dice.random() < 0.3:
        random_edit(dice, world)
    world.step()


def start(seed, count=40, threads=1):
    return sl.World(random_scene(Random(seed), count), threads=threads)


def final_hash(seed, count=40, frames=150, threads=1):
    world = start(seed, count, threads)
    for _ in range(frames):
        play_frame(world, seed)
    assert all(map(math.isfinite, world.column("Transform", "position").flat))
    return world.hash()


if __name__ == "__main__":
    print(*(final_hash(int(seed)) for seed in sys.argv[1:]))
