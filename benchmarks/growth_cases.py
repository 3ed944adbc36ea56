"""Work whose cost must grow in step with its size. Each case prepares it in the present folder, and returns it."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import sparklight as sl
from sparklight.storage import exports

Work = Callable[[], object]
Case = Callable[[int], Work]
CASES: dict[str, tuple[Case, int]] = {}
BALL = {"shape": "circle", "radius": 0.4}
STEP = {"do": "step", "frames": 1}


def case(size: int) -> Callable[[Case], Case]:
    def register(function: Case) -> Case:
        CASES[function.__name__.replace("_", " ")] = function, size
        return function

    return register


def write(name: str, /, **keys: Any) -> str:
    Path(name).write_text(json.dumps({"version": 1, **keys}), "utf-8")
    return name


def place(index: int) -> dict[str, Any]:
    return {"position": [index % 1000 * 2, index // 1000 * 2]}


def ball(index: int, **more: Any) -> dict[str, Any]:
    return {"name": f"Ball{index}", "components": {"Transform": place(index), "Body": {}, "Collider": BALL, **more}}


def crowd(count: int) -> sl.World:
    return sl.World({"version": 1, "entities": [ball(index) for index in range(count)]})


def loading(**keys: Any) -> Work:
    file = write("main.scene.json", **keys)
    return lambda: sl.World.load(file).step(2)


def refusal(work: Work) -> Work:
    def refused() -> None:
        try:
            work()
        except sl.SparklightError:
            return
        raise AssertionError("it was accepted")

    return refused


def running(steps: list[Any], scene: dict[str, Any] | None = None, passes: bool = True, **options: Any) -> Work:
    def run() -> None:
        file = write("a.scenario.json", name="a", scene={"version": 1, **(scene or {})}, steps=steps)
        report = sl.run_file(file, render=False, **options)
        assert report.passed == passes, report.failure

    return run


def chain_of_parents(count: int, parent: Callable[[int], int]) -> list[Any]:
    children = [{"name": f"N{n}", "components": {"Parent": {"entity": f"N{parent(n)}"}}} for n in range(1, count)]
    return [{"name": "N0", "components": {"Body": {}, "Collider": BALL}}, *children]


def recording(frames: int) -> str:
    world = crowd(1)
    with sl.record(world, "a.replay"):
        for frame in range(frames):
            world.set_action("move", frame % 7)
            world.step()
    return "a.replay"


@case(1000)
def load_bodies(n: int) -> Work:
    return loading(entities=[ball(index) for index in range(n)])


@case(500)
def load_joints_on_one_body(n: int) -> Work:
    joint = {"type": "revolute", "a": "Ball0"}
    joints = [{"components": {"Joint": joint | {"b": f"Ball{i}", "anchor": place(i)["position"]}}} for i in range(1, n)]
    return loading(entities=[*map(ball, range(n)), *joints])


@case(1000)
def load_children_of_one_parent(n: int) -> Work:
    return loading(entities=chain_of_parents(n, lambda _: 0))


@case(500)
def load_a_chain_of_parents(n: int) -> Work:
    return loading(entities=chain_of_parents(n, lambda index: index - 1))


@case(500)
def load_a_compound(n: int) -> Work:
    return loading(entities=[{"components": {"Collider": [BALL | {"offset": [i, 0]} for i in range(n)]}}])


@case(2000)
def load_a_mesh(n: int) -> Work:
    points, triangles = [[i // 2, i % 7 / 9, i % 2] for i in range(n + 2)], [[i, i + 1, i + 2] for i in range(n)]
    mesh = {"shape": "mesh", "points": points, "triangles": triangles}
    return loading(dimensions=3, entities=[{"components": {"Collider": mesh}}])


@case(500)
def load_bodies_on_a_floor_in_space(n: int) -> Work:
    floor, box = {"shape": "box", "size": [999, 1, 999]}, {"Body": {}, "Collider": {"shape": "box", "size": [1, 1, 1]}}
    boxes = [{"components": box | {"Transform": {"position": [i % 99 * 2, 1, i // 99 * 2]}}} for i in range(n)]
    return loading(dimensions=3, entities=[{"components": {"Collider": floor}}, *boxes])


@case(1000)
def load_resources(n: int) -> Work:
    return loading(resources={f"key{index}": index for index in range(n)})


@case(300)
def load_input_bindings(n: int) -> Work:
    return loading(input={f"action{index}": {"positive": ["Space"]} for index in range(n)})


@case(300)
def load_prefab_instances(n: int) -> Work:
    write("pair.prefab.json", entities=[ball(0), ball(1)])
    return loading(entities=[{"prefab": "pair.prefab.json", "name": f"P{i}", "position": [0, 2 * i]} for i in range(n)])


@case(500)
def load_a_large_prefab(n: int) -> Work:
    write("many.prefab.json", entities=[ball(index) for index in range(n)])
    patch = {f"Ball{index}": {"Body": {"bullet": True}} for index in range(n)}
    return loading(entities=[{"prefab": "many.prefab.json", "name": "All", "components": patch}])


@case(400)
def load_ui_nodes(n: int) -> Work:
    return loading(ui=[{"children": [{"name": f"N{i}", "text": "Go", "action": "go"} for i in range(n - 1)]}])


@case(20)
def load_rows_of_tiles(n: int) -> Work:
    rows = [("#." * 100)[row % 2 :] for row in range(n)]
    return loading(entities=[{"components": {"TileMap": {"rows": rows, "tiles": {"#": {"solid": True}}}}}])


def tiled(inside: str, tiles: str = "") -> Work:
    sizes = 'tilewidth="16" tileheight="16"'
    tileset = f'<tileset firstgid="1" {sizes} tilecount="99999" columns="9"><image source="a.png"/>{tiles}</tileset>'
    Path("a.tmx").write_text(f'<map orientation="orthogonal" width="1" height="1" {sizes}>{tileset}{inside}</map>')
    return lambda: sl.World.load("a.tmx")


@case(300)
def load_tiled_objects_of_one_name(n: int) -> Work:
    objects = "".join(
        f'<object id="{i + 1}" name="Coin" gid="1" x="{i}" y="0" width="9" height="9"/>' for i in range(n)
    )
    return tiled(f"<objectgroup>{objects}</objectgroup>")


@case(50)
def load_tiled_layers(n: int) -> Work:
    return tiled("".join(layer(index + 1) for index in range(n)))


@case(300)
def load_tiled_kinds_of_tile(n: int) -> Work:
    return tiled(layer(1) * 3, kinds_of_tile(n))


@case(30)
def load_tiled_layers_and_kinds_of_tile(n: int) -> Work:
    return tiled(layer(1) * n, kinds_of_tile(10 * n))


@case(30)
def place_tiled_layers_and_kinds_of_tile(n: int) -> Work:
    load_tiled_layers_and_kinds_of_tile(n)
    return lambda: sl.World().instantiate("a.tmx")


@case(30)
def save_and_load_tiled_layers_and_kinds_of_tile(n: int) -> Work:
    world = load_tiled_layers_and_kinds_of_tile(n)()
    return lambda: (sl.save_snapshot(world, "a.snapshot"), sl.load_snapshot("a.snapshot"))


def kinds_of_tile(count: int) -> str:
    solid = '<properties><property name="solid" type="bool" value="true"/></properties>'
    return "".join(f'<tile id="{index}">{solid}</tile>' for index in range(count))


def layer(tile: int) -> str:
    return f'<layer width="1" height="1"><data encoding="csv">{tile}</data></layer>'


@case(300)
def refuse_misspelt_keys(n: int) -> Work:
    return refusal(loading(entities=[{"components": {"Body": {f"velocty{index}": 1}}} for index in range(n)]))


@case(200)
def refuse_unknown_names(n: int) -> Work:
    joints = [{"components": {"Joint": {"type": "weld", "a": f"Bell{index}"}}} for index in range(n)]
    return refusal(loading(entities=[*map(ball, range(n)), *joints]))


@case(200)
def refuse_bad_steps(n: int) -> Work:
    return refusal(running([{"do": "step", "farmes": 1}] * n))


@case(1000)
def save_and_load_a_snapshot(n: int) -> Work:
    world = crowd(n)
    return lambda: (sl.save_snapshot(world, "a.snapshot"), sl.load_snapshot("a.snapshot"))


@case(500)
def dump_and_load(n: int) -> Work:
    world = crowd(n)
    return lambda: sl.World().load_dump(world.dump())


@case(500)
def change_level_and_keep_all(n: int) -> Work:
    world = sl.World.load(file := write("main.scene.json", entities=[ball(index) for index in range(n)]))
    return lambda: world.load_scene(file, keep=[f"Ball{index}" for index in range(n)])


def spawning(n: int, extra: Callable[[sl.World, sl.Entity], object]) -> Work:
    def work() -> None:
        world = crowd(1)
        made = [world.spawn(f"New{index}", ball(index + 1)["components"]) for index in range(n)]
        for entity in made:
            extra(world, entity)
        world.step()
        for entity in made:
            world.remove(entity)
        world.step()

    return work


@case(1000)
def spawn_and_remove(n: int) -> Work:
    return spawning(n, lambda *_: None)


@case(500)
def spawn_and_remove_with_joints(n: int) -> Work:
    return spawning(n, lambda world, each: world.spawn(None, {"Joint": {"type": "weld", "a": each.name}}))


@case(500)
def spawn_and_remove_with_children(n: int) -> Work:
    return spawning(n, lambda world, each: world.spawn(None, {"Parent": {"entity": each.name}}))


@case(300)
def spawn_and_remove_with_tweens(n: int) -> Work:
    return spawning(n, lambda world, each: (world.tween(each, "Body/gravity_scale", 2, 1), world.remove_after(each, 9)))


@case(300)
def spawn_and_remove_with_bursts(n: int) -> Work:
    return spawning(n, lambda world, _: world.burst(sl.Emitter(), (0, 0), 8))


@case(1000)
def remove_children_one_by_one(n: int) -> Work:
    world = sl.World({"version": 1, "entities": chain_of_parents(n, lambda _: 0)})
    return lambda: [world.remove(f"/entities/N{index}") for index in range(1, n)]


@case(1000)
def remove_bodies_from_one_floor(n: int) -> Work:
    floor = {"Transform": {"position": [0, -0.9]}, "Collider": {"shape": "box", "size": [90_000, 1]}}
    balls = [ball(index, Transform={"position": [index, 0]}) for index in range(n)]
    world = sl.World({"version": 1, "entities": [{"components": floor}, *balls]})
    world.step(2)
    return lambda: ([world.remove(f"/entities/Ball{index}") for index in range(n)], world.step())


@case(200)
def place_and_remove_instances(n: int) -> Work:
    write("pair.prefab.json", entities=[ball(0), ball(1)])

    def work() -> None:
        world = sl.World()
        for root in [world.instantiate("pair.prefab.json", position=(0, 2 * index)) for index in range(n)]:
            world.remove_instance(root)

    return work


@case(1000)
def remove_instances_by_name(n: int) -> Work:
    write("pair.prefab.json", entities=[{"name": "a"}, {"name": "b"}])
    world = sl.World({"version": 1, "entities": [{"prefab": "pair.prefab.json", "name": f"P{i}"} for i in range(n)]})
    return lambda: [world.remove_instance(f"P{index}") for index in range(n)]


@case(500)
def set_new_resources_and_actions(n: int) -> Work:
    def work() -> None:
        world = sl.World()
        for index in range(n):
            world.set(f"/resources/key{index}", index)
            world.set_action(f"action{index}", 1)

    return work


@case(400)
def set_each_ui_node(n: int) -> Work:
    world = sl.World({"version": 1, "ui": [{"name": f"N{index}", "text": ""} for index in range(n)]})

    def work() -> None:
        for index in range(n):
            world.ui[f"N{index}"].text = str(index)
        world.step()

    return work


@case(2000)
def emit_events_in_one_frame(n: int) -> Work:
    @sl.system
    def shout(world: sl.World) -> None:
        for index in range(n):
            world.emit(f"kind{index}", number=index)

    world = sl.World(systems=[shout])
    return lambda: (world.step(2), world.events())


@case(500)
def run_steps_with_reports(n: int) -> Work:
    check = {"do": "assert", "that": {"kind": "frame", "op": "ge", "value": 0}}
    return running([STEP, check] * n, html=True, junit="junit.xml", record=True)


@case(300)
def run_assertions_on_each_entity(n: int) -> Work:
    checks = [{"kind": "world", "path": f"/entities/Ball{index}", "op": "exists"} for index in range(n)]
    return running([{"do": "assert", "that": checks}], {"entities": [ball(index) for index in range(n)]})


@case(200)
def run_failing_assertions(n: int) -> Work:
    checks = [{"kind": "world", "path": f"/entities/Bell{index}", "op": "eq", "value": 1} for index in range(n)]
    steps, scene = [{"do": "assert", "that": each} for each in checks], {"entities": list(map(ball, range(50)))}
    return running(steps, scene, passes=False, keep_going=True, html=True, junit="junit.xml")


@case(200)
def run_filters_of_events(n: int) -> Work:
    def steps(name: str) -> list[Any]:
        check = {"do": "assert", "that": {"kind": "events", "filter": {"kind": "spawn", "target": name}}}
        return [{"do": "spawn", "name": name, "components": {}}, STEP, check]

    return running([step for index in range(n) for step in steps(f"New{index}")])


@case(200)
def run_snapshots_and_restores(n: int) -> Work:
    names = [f"s{index}" for index in range(n)]
    taken = [step for name in names for step in (STEP, {"do": "snapshot", "name": name})]
    return running([*taken, *({"do": "restore", "name": name} for name in names)])


@case(300)
def run_and_update_hashes(n: int) -> Work:
    return running([STEP, {"do": "assert", "that": {"kind": "hash", "equals": "0" * 16}}] * n, update_hashes=True)


@case(30)
def run_scenario_files(n: int) -> Work:
    for index in range(n):
        write(f"{index}.scenario.json", name=f"s{index}", scene={"version": 1}, steps=[STEP])
    return lambda: sl.run_suite(".", html=True, junit="junit.xml", state_hash_log="hashes.jsonl")


@case(40)
def refuse_missing_scenario_files(n: int) -> Work:
    for index in range(n):
        write(f"level-{index}.scenario.json")  # Each is a name that might be suggested.
    return lambda: sl.run_suite([f"gone-{index}.scenario.json" for index in range(n)])


@case(3000)
def record_and_verify(n: int) -> Work:
    return lambda: sl.verify_replay(recording(n))


@case(3000)
def update_and_export_a_replay(n: int) -> Work:
    file = recording(n)
    return lambda: (exports.update(sl.Replay(file)), exports.to_scenario(sl.Replay(file), Path("b.json").absolute()))
