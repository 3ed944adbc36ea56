"""The samples' scenarios pass, and the games that they play can be lost."""

import json
import re
import runpy
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import pytest

import sparklight as sl

SAMPLES = Path(__file__).resolve().parents[1] / "samples"
SCENARIOS = sorted(SAMPLES.rglob("*.scenario.json"))


def load(game: str, scene: str = "main", seed: int = 0) -> sl.World:
    return sl.World.load(SAMPLES / game / "scenes" / f"{scene}.scene.json", seed=seed)


def step_until(world: sl.World, condition: Callable[[], object], max_frames: int = 600) -> None:
    for _ in range(max_frames):
        world.step()
        if condition():
            return
    pytest.fail(f"it had not happened by frame {world.frame}")


def banner(world: sl.World) -> str | None:
    verdict = world.ui["Verdict"]
    return verdict.text if verdict.rect else None


def cause_of_next_hurt(world: sl.World) -> str:
    step_until(world, lambda: world.events("hurt"))
    (event,) = world.events("hurt")
    return event.fields["by"]


def play_again(world: sl.World) -> None:
    world.step(30)
    world.set_action("ui_accept", 1)
    world.step(2)
    assert (banner(world), world.get("/resources/Game/lives"), world.ui["Lives"].count) == (None, 3, 3)


def test_every_game_has_a_scenario() -> None:
    assert {path.parents[1] for path in SCENARIOS} == {path.parent for path in SAMPLES.glob("*/scenes")} != set()


@pytest.mark.parametrize("path", SCENARIOS, ids=lambda path: path.name.partition(".")[0])
def test_scenario_passes_in_full(path: Path, tmp_path: Path) -> None:
    report = sl.run_file(path, out=tmp_path)
    assert report.passed, report.failure
    assert report.complete
    assert not report.warnings
    assert len(report.captures) == 2


@pytest.mark.parametrize("game", sorted({path.parents[1].name for path in SCENARIOS}))
def test_every_sound_that_a_game_names_is_there(game: str) -> None:
    texts = (path.read_text("utf-8") for path in (SAMPLES / game).rglob("*") if path.suffix in (".py", ".json"))
    named = {name for text in texts for name in re.findall(r"\w+\.wav", text)}
    assert named == {path.name for path in (SAMPLES / game).glob("assets/*.wav")}


def test_colony_has_one_dump_in_every_run_and_on_any_number_of_threads() -> None:
    scene, dumps = SAMPLES / "colony" / "scenes" / "main.scene.json", []
    for threads in (1, 1, 3):
        world = sl.World.load(scene, threads=threads)
        world.step(40)
        dumps.append(json.dumps(world.dump()))
    assert dumps[0] == dumps[1] == dumps[2]
    colony = world.get("/resources/Colony")
    assert colony["ants"] == len(world.query("Ant")) > 9_900 and min(colony["born"], colony["died"]) > 50


@pytest.mark.parametrize("seed", range(2, 8))
def test_breakout_bot_wins_from_other_serves(seed: int, tmp_path: Path) -> None:
    folder = SAMPLES / "breakout" / "scenarios"
    scenario = json.loads((folder / "breakout-clears-bricks.scenario.json").read_text("utf-8"))
    steps = [step for step in scenario["steps"] if '"hash"' not in json.dumps(step)]
    variant = tmp_path / "variant.scenario.json"
    variant.write_text(json.dumps(scenario | {"seed": seed, "scene": str(folder / scenario["scene"]), "steps": steps}))
    report = sl.run_file(variant, out=tmp_path, render=False)
    assert report.passed, report.failure


def test_breakout_is_lost_by_dodging_the_ball() -> None:
    world = load("breakout")

    def dodge() -> bool:
        world.set_action("move_x", -1 if world.entity("Ball")[sl.Transform].position.x > 0 else 1)
        world.set_action("serve", world.frame % 2)
        return banner(world) is not None

    step_until(world, dodge, 10_000)
    assert banner(world) == "Game over"
    assert world.get("/resources/Game/lives") == 0
    play_again(world)
    assert len(world.query("Brick")) == 50


def test_topdown_wall_stops_the_hero() -> None:
    world = load("topdown")
    world.set_action("move_x", 1)
    world.step(180)
    assert world.entity("Hero")[sl.Transform].position.x == pytest.approx(-5.35, abs=0.05)


def test_topdown_spikes_hurt_only_when_they_rise() -> None:
    world = load("topdown")
    step_until(world, lambda: not world.get("/entities/Trap1/Trap/raised"))
    world.entity("Hero")[sl.Transform].position = (-4.5, 2)
    assert cause_of_next_hurt(world).startswith("Trap")
    assert world.get("/entities/Trap1/Trap/raised")
    assert world.get("/resources/Game/lives") == 2


def test_topdown_is_lost_after_three_hurts() -> None:
    world = load("topdown")
    for hazard, place in [("Lava", (0, 0)), ("Slime1", (2, 2.5)), ("Slime2", (8, -0.5))]:
        assert banner(world) is None
        world.entity("Hero")[sl.Transform].position = place
        assert cause_of_next_hurt(world) == hazard
    assert banner(world) == "Game over"
    play_again(world)


def test_car_falls_through_a_weak_bridge() -> None:
    world = load("machines", "bridge")
    world.step(240)
    hinge = world.entity("Hinge6")[sl.Joint]
    hinge.break_force = 1.3 * hinge.reaction_force.length()
    world.step(120)
    assert "Hinge6" in world.entity_names(), "the bridge should bear its own weight"
    world.set_action("drive", 1)
    step_until(world, lambda: world.events("joint_break"))
    step_until(world, lambda: banner(world))
    assert banner(world) == "Game over"


def test_light_ball_leaves_the_tower_standing() -> None:
    world = load("machines", "wrecking-ball")
    world.entity("Ball")[sl.Collider].mass = 0.05
    for _, _, collider in world.query("Crate", sl.Collider):
        collider.density = 50
    world.set_action("release", 1)
    step_until(world, lambda: world.events("collision_begin", "Ball"))
    world.step(300)
    assert world.get("/resources/Wreckage/toppled") == 0
    assert banner(world) is None


def test_strong_rope_does_not_break() -> None:
    world = load("machines", "breaking-rope")
    world.entity("Rope")[sl.Joint].break_force = 500
    world.set_action("pour", 1)
    step_until(world, lambda: world.get("/resources/Hopper/poured") == 13, 1000)
    assert "Rope" in world.entity_names()
    assert banner(world) is None


def test_platformer_is_lost_by_running_without_jumping() -> None:
    world = load("platformer", "river")
    world.set_action("move_x", 1)
    assert [cause_of_next_hurt(world) for _ in range(3)] == ["Spikes"] * 3
    assert world.ui["Verdict"].text == "Game over"
    world.step(60)
    assert world.entity("Hero")[sl.Transform].position.x == pytest.approx(-9, abs=0.01)


@pytest.mark.parametrize(("hazard", "place"), [("Water", (2.5, -1)), ("Slime", (8.5, -1.7))])
def test_platformer_hazard_costs_a_life(hazard: str, place: tuple[float, float]) -> None:
    world = load("platformer", "river")
    world.entity("Hero")[sl.Transform].position = place
    assert cause_of_next_hurt(world) == hazard
    assert world.get("/resources/Game/lives") == 2


def test_platformer_hero_drops_through_a_ledge() -> None:
    world = load("platformer", "river")
    hero = world.entity("Hero")
    hero[sl.Transform].position = (5.5, 1)
    world.step(60)
    assert hero[sl.Character].ground == world.entity("Ledge2")
    world.set_action("drop", 1)
    step_until(world, lambda: hero[sl.Character].ground == world.entity("GroundEast"))


def race_with_pilots(world: sl.World, players: tuple[int, ...]) -> None:
    controls = runpy.run_path(str(SAMPLES / "racing" / "scripts" / "pilot.py"))["controls"]

    def drive() -> str | None:
        for player in players:
            for action, value in controls(world, player).items():
                assert value in (-1, -0.5, 0, 0.5, 1)
                world.set_action(action, value, player=player)
        return banner(world)

    step_until(world, drive, 3000)


def test_racing_keeps_the_score_through_a_rematch() -> None:
    world = load("racing")
    world.set_action("rematch", 1)
    race_with_pilots(world, (1,))
    assert banner(world) == "Blue wins!"
    world.set_action("rematch", 1, player=1)
    world.step(2)
    assert banner(world) is None
    race_with_pilots(world, (0,))
    assert banner(world) == "Red wins!"
    assert world.get("/resources/Match") == {"red_wins": 1, "blue_wins": 1}


@pytest.mark.parametrize("heading", [-1.57, 1.57, 3.14])
def test_racing_pilot_recovers_from_a_spin(heading: float) -> None:
    world = load("racing")
    world.entity("Car0")[sl.Transform].rotation = heading
    world.set_action("throttle", 1)
    world.step(260)
    race_with_pilots(world, (0,))
    assert banner(world) == "Red wins!"


def test_racing_shows_who_left_and_joined() -> None:
    world = load("racing")
    for kind, notice, is_away in [("player_left", "Blue has left", True), ("player_joined", "Blue has joined", False)]:
        world.emit(kind, player=1)
        world.step(2)
        assert world.ui["Notice"].text == notice
        assert world.ui["Notice"].opacity > 0.9
        world.load_scene("main.scene.json")
        assert (world.ui["Away0"].visible, world.ui["Away1"].visible) == (False, is_away)


def test_pyramid_is_lost_by_shooting_wide() -> None:
    world = load("pyramid")
    world.set_action("aim_x", 1)
    world.step(120)
    for frame in range(20):
        world.set_action("fire", frame % 2)
        world.step()
    step_until(world, lambda: banner(world))
    assert banner(world) == "Game over"
    assert world.get("/resources/Game/toppled") == 0
    assert sum(name.startswith("Ball") for name in world.entity_names()) == 3


def test_ragdoll_wall_is_lost_by_throwing_wide() -> None:
    world = load("ragdoll-wall")
    world.set_action("aim_x", 1)
    world.step(90)
    for frame in range(120):
        world.set_action("throw", frame % 2)
        world.step()
    step_until(world, lambda: banner(world))
    assert banner(world) == "Game over"
    assert world.get("/resources/Game/fallen") == 0
    assert sum(name.endswith(".head") for name in world.entity_names()) == 3


@pytest.mark.parametrize("seed", range(3))
def test_acrobat_stays_whole_through_the_wall(seed: int) -> None:
    world = load("ragdoll-wall", seed=seed)
    world.set_action("throw", 1)
    world.step()
    names = ("left_shin", "left_thigh", "pelvis", "belly", "chest", "head")
    parts = [world.entity(f"Acrobat1.{name}")[sl.Transform] for name in names]

    def spans() -> list[float]:
        return [(a.position - b.position).length() for a, b in pairwise(parts)]

    at_first = spans()
    for _ in range(150):
        world.step()
        assert max(now - then for now, then in zip(spans(), at_first, strict=True)) < 0.15
    assert min(part.position.x for part in parts) > 2


def test_car_crash_is_lost_by_standing_still() -> None:
    world = load("car-crash")
    step_until(world, lambda: banner(world), 1900)
    assert banner(world) == "Game over"
    assert world.get("/resources/Game/wrecked") == world.get("/resources/Game/parts_lost") == 0


def test_car_cannot_leave_the_desert() -> None:
    world = load("car-crash")
    world.set_action("throttle", -1)
    world.step(1200)
    position = world.entity("Car")[sl.Transform].position
    assert position.x < -120
    assert position.y > 0


@pytest.mark.parametrize(("game", "action", "frames"), [("ragdoll-wall", "throw", 34), ("car-crash", "throttle", 265)])
def test_snapshot_in_mid_crash_replays_exactly(game: str, action: str, frames: int) -> None:
    world, other = load(game), load(game)
    world.set_action(action, 1)
    world.step(frames)
    assert world.column(sl.Body, "awake").sum() > 40
    other.restore(sl.Snapshot.from_bytes(bytes(world.snapshot())))
    for _ in range(150):
        world.step()
        other.step()
        assert other.hash() == world.hash()
    assert sl.render_frame(other, 160, 90).hash == sl.render_frame(world, 160, 90).hash
