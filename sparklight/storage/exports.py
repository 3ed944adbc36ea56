"""What a replay can be turned into: a new recording of its inputs, a scenario, or a video."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from sparklight.errors import SparklightError
from sparklight.files import resolve
from sparklight.storage import kinds
from sparklight.storage.game import Game
from sparklight.storage.histories import RESTORE
from sparklight.storage.recording import recording_whole
from sparklight.storage.replay import Replay
from sparklight.storage.videos import Video
from sparklight.world import World
from sparklight.world.commands import COMMANDS, SCENE_ARGUMENTS, Driver
from sparklight.world.history import FAILED_STEP, Command
from sparklight.world.loading import relative
from sparklight.writing import write_or_refuse

Step = dict[str, Any]


def update(replay: Replay) -> None:
    """Keeps the commands, and records all else anew. If one is refused, the file stays as it was."""
    if replay.game.kind:
        message = f"{replay.path} cannot be updated, since its players reacted to what they saw; play it anew"
        raise SparklightError("E_BAD_VALUE", message)
    simulation, game = replay.start(), replay.game
    if game.factory:
        game = Game.of_factory(game.folder, game.factory, game.seed)
    elif isinstance(simulation, World):
        game = replace(Game.of_world(simulation), scene=game.scene, seed=game.seed)
    with recording_whole(simulation, replay.path, game, replay.settings, replay.is_from_start) as recording:
        replay._play(Driver(recording.simulation), may_be_mended=True)


def write_scenario(content: dict[str, Any], file: Path) -> None:
    """With a line for each step."""
    members = [
        f"  {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in content.items()
        if key != "steps"
    ]
    steps = ",\n".join(f"    {json.dumps(step, ensure_ascii=False)}" for step in content["steps"])
    write_or_refuse(file, ("{\n" + ",\n".join([*members, f'  "steps": [\n{steps}\n  ]']) + "\n}\n").encode())


def scenario_heading(game: Game, file: Path) -> dict[str, Any]:
    """The keys of a scenario in this file that plays this game."""

    def moved(path: str) -> str:
        return relative(resolve(game.folder, path), file.parent)

    name = re.sub(r"[^\w.-]+", "-", file.name.removesuffix(".json").removesuffix(".scenario")).strip(".")
    heading: dict[str, Any] = {"version": 1, "name": name or "recording"}
    if game.factory:
        place, _, function = game.factory.rpartition(":")
        heading["simulation"] = f"{moved(place)}:{function}"
    elif game.kind:
        advice = 'name a function that makes one, as "simulation": "game.py:make"'
        raise SparklightError("E_BAD_VALUE", f"a scenario cannot hold a simulation of the kind {game.kind}; {advice}")
    elif game.given_names or game.scene is None:
        advice = 'record it with factory="game.py:make", or declare them in a script'
        raise SparklightError("E_BAD_VALUE", f"a scenario cannot name what this world got from Python code; {advice}")
    elif isinstance(game.scene, str):
        heading["scene"] = moved(game.scene)
    else:
        scene = {**({} if "extends" in game.scene else {"assets": "."}), **game.scene}
        scene |= {key: moved(scene[key]) for key in ("assets", "extends") if key in scene}
        if "entities" in scene:
            entries = scene["entities"]
            scene["entities"] = [
                each | {"prefab": moved(each["prefab"])} if "prefab" in each else each for each in entries
            ]
        heading["scene"] = scene | ({"scripts": list(map(moved, scene["scripts"]))} if "scripts" in scene else {})
    return heading | {"seed": game.seed} | ({"assets": moved(game.assets)} if game.assets else {})


def as_step(command: Command) -> Step:
    names = (each.name for each in COMMANDS[command[1]].arguments)
    return {"do": command[1], **dict(zip(names, command[2:], strict=False))}  # The last may be left out.


def _hash_step(replay: Replay, digits: str) -> Step:
    return {"do": "assert", "that": {"kind": "hash", "equals": digits, "sim_version": replay.sim_version}}


def to_scenario(replay: Replay, file: Path) -> None:
    """It asserts the hash at each keyframe and at the end. It ends at a step that failed, and so fails until mended."""
    if replay.prelude is None:
        raise SparklightError(
            "E_BAD_VALUE", f"{replay.path} begins at a stored state, which no scenario's steps lead to"
        )
    hashes, commands = replay.hashes(), list(replay._commands())
    agenda: list[tuple[tuple[int, int, int], Step]] = [((each[0], -2, 0), _step_of(each)) for each in replay.prelude]
    checked = [each for each in dict.fromkeys([*replay.keyframes, replay.last_frame]) if each in hashes]
    agenda += [((frame, -1, 0), _hash_step(replay, hashes[frame])) for frame in checked]
    for place in dict.fromkeys((each[2], each[3]) for _, each in commands if each[1] == RESTORE):
        if place[0] is None:
            raise SparklightError(
                "E_BAD_VALUE", f"{replay.path} loads a stored state, which no scenario's steps lead to"
            )
        agenda.append(((*place, 0), {"do": "snapshot", "name": f"{place[0]}.{place[1]}"}))
    agenda += [((each[0], serial, 1), _step_of(each)) for serial, each in commands]
    if replay.final_hash and replay.final_hash != hashes.get(replay.last_frame):
        agenda.append(((replay.last_frame, 2**62, 0), _hash_step(replay, replay.final_hash)))
    steps = list(
        _with_frames_between(sorted(agenda, key=lambda each: each[0]), replay.first_frame * replay.is_from_start)
    )
    if not isinstance(
        replay.game.scene, str
    ):  # A level's path starts at the scenario's folder, where the scene now is.
        for step in steps:
            if key := SCENE_ARGUMENTS.get(step["do"]):
                step[key] = relative(resolve(replay.game.folder, step[key]), file.parent)
    write_scenario(scenario_heading(replay.game, file) | {"steps": steps}, file)


def _step_of(command: Command) -> Step:
    if command[1] == RESTORE:
        return {"do": "restore", "name": f"{command[2]}.{command[3]}"}
    return {"do": FAILED_STEP} if command[1] == FAILED_STEP else as_step(command)


def _with_frames_between(agenda: Iterable[tuple[tuple[int, int, int], Step]], now: int) -> Iterable[Step]:
    for (frame, _, _), step in agenda:
        if frames := frame - now + (step["do"] == FAILED_STEP):
            yield {"do": "step", "frames": frames}
        if step["do"] == FAILED_STEP:
            return
        now = frame
        yield step


class _Filming(Driver):
    def __init__(self, simulation: Any, size: tuple[int, int], video: Video, wait: int) -> None:
        super().__init__(simulation)
        self.size, self.video, self.frames = size, video, -wait
        if not wait:
            self.shoot()

    def shoot(self) -> None:
        from sparklight.render.pictures import take_failure_picture

        self.video.add(take_failure_picture(self.simulation, *self.size))

    def step(self, frames: int) -> None:
        for _ in range(frames):
            super().step(1)
            self.frames += 1
            if self.frames >= 0 and not self.frames % self.video.every:
                self.shoot()


def write_video(replay: Replay, file: Path, size: tuple[int, int], first: int, last: int) -> tuple[int, float]:
    """Returns how many pictures there are, and their speed."""
    if replay.game.kind:
        return kinds.viewer(replay.game.kind).write_video(replay, file, size, first, last)
    video = Video(file, size, last - first, replay.dt)
    nearest, simulation = replay._start_before(first)
    replay._play(_Filming(simulation, size, video, first - nearest), nearest, last)
    return video.save(), video.speed
