"""`sparklight replay`."""

import os
from dataclasses import asdict
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from sparklight.cli.reporting import base_dir_flag, json_flag, out_flag, report, size_of
from sparklight.words import counted

if TYPE_CHECKING:
    from sparklight.cli.account import Account
    from sparklight.storage import Replay

Json = dict[str, Any]


@click.command("replay")
@click.argument("file")
@click.option("--verify", is_flag=True, help="Play it again, and compare. This is the default.")
@click.option("--update", is_flag=True, help="Keep its inputs, and record the rest anew.")
@click.option("--seek", type=int, metavar="FRAME", help="Go to a frame, and print its hash. A video starts there.")
@click.option("--to-scenario", is_flag=False, flag_value="", metavar="[FILE]", help="Write it as a scenario.")
@click.option("--video", metavar="FILE", help="Write an animated .gif or .webp.")
@click.option("--frames", type=click.IntRange(1), metavar="N", help="Film at most N frames.")
@click.option("--size", default="640x360", show_default=True, metavar="WxH", help="Of a video.")
@click.option("--no-render", is_flag=True, help="Do not compare the pictures' hashes.")
@click.option("--module", "modules", multiple=True, metavar="PATH", help="A bot, or a folder of them, to check too.")
@base_dir_flag
@out_flag
@json_flag
def command(file: str, always_json: bool, **flags: Any) -> None:
    """Verify a recording, seek in it, or turn it into a test or a video.

    Exit 0: done, and it matched. 1: the run differs from the recording. 2: bad input.
    """

    def work(account: "Account", _: Any) -> tuple[Any, int]:
        from sparklight.storage import Replay, exports

        replay = Replay(file, base_dir=flags["base_dir"], modules=flags["modules"])
        result: Json = {"passed": True, "file": str(replay.path)}
        if flags["update"]:
            exports.update(replay)
            replay = Replay(file, base_dir=flags["base_dir"], modules=flags["modules"])
            account.say(f"updated {replay.path}")
        result |= {"name": replay.settings.name, "first_frame": replay.first_frame, "last_frame": replay.last_frame}
        result |= {"complete": replay.complete, "warnings": replay.warnings()}
        is_asked = flags["update"] or any(flags[key] is not None for key in ("seek", "to_scenario", "video"))
        if flags["verify"] or not is_asked:
            result |= _verify(replay, account, Path(flags["out"]), not flags["no_render"])
        if flags["seek"] is not None:
            sought = _seek(replay, flags["seek"], account)
            result |= sought | {"passed": result["passed"] and sought["passed"]}
        if flags["to_scenario"] is not None:
            scenario = Path(flags["to_scenario"] or _free_name(replay)).absolute()
            exports.to_scenario(replay, scenario)
            result["scenario"] = str(scenario)
            account.say(f"wrote {scenario}")
        if flags["video"] is not None:
            result |= _film(replay, flags, account)
        for warning in result["warnings"]:
            account.say(f"warning: {warning}")
        return result, int(not result["passed"])

    report(work, always_json)


def _free_name(replay: "Replay") -> Path:
    """An earlier scenario may have gained its author's assertions."""
    stem = f"{replay.path.parent.name}-recorded" if replay.path.stem == "run" else replay.path.stem
    names = (f"{stem}{f'-{number}' * (number > 1)}.scenario.json" for number in count(1))
    return next(file for name in names if not os.path.lexists(file := replay.path.with_name(name)))


def _verify(replay: "Replay", account: "Account", out: Path, render: bool) -> Json:
    from sparklight.scenario.entries import Entry
    from sparklight.storage import roundtrip
    from sparklight.storage.verification import rerun

    folder = out.absolute() / Entry(replay.path).name()
    run = rerun(replay, render=render)
    result = run.verification(folder)
    told: Json = run.simulation.summary() if replay.game.kind and result.passed else {}  # type: ignore[attr-defined]
    details = [f"recorded against this run, {result.divergence}"] if result.divergence else []
    details += [f"also {each}" for each in result.differences[1:4]]
    details += [f"see {result.artifacts[0]}, and the states in {folder / roundtrip.BUNDLE}"] if result.artifacts else []
    details += told.pop("account", [])
    heading = f"{replay.path} ({counted(result.frames, 'frame')}, hash {result.hash})"
    account.entry("PASS" if result.passed else "FAIL", heading, details)
    return {"passed": result.passed, **asdict(result), **told}


def _seek(replay: "Replay", frame: int, account: "Account") -> Json:
    from sparklight.world.simulation import state_hash

    digits = state_hash(replay.seek(frame))
    recorded = ({replay.first_frame: replay.first_hash} | replay.hashes()).get(frame)
    is_same = recorded in (None, digits) or not replay._is_of_this_engine
    account.say(f"frame {frame}, hash {digits}" + ("" if is_same else f", where the recording has {recorded}"))
    return {"passed": is_same, "frame": frame, "hash": digits, "recorded_hash": recorded}


def _film(replay: "Replay", flags: Json, account: "Account") -> Json:
    from sparklight.storage.exports import write_video

    size = size_of(flags["size"])
    video, first = Path(flags["video"]).absolute(), replay.first_frame if flags["seek"] is None else flags["seek"]
    last = min(first + (flags["frames"] or replay.last_frame), replay.last_frame)
    pictures, speed = write_video(replay, video, size, first, last)
    hurry = f", at {speed:.3g} times the speed; --seek and --frames choose a part" if speed > 1 else ""
    account.say(f"wrote {video}: {counted(pictures, 'picture')}{hurry}")
    return {"video": str(video), "pictures": pictures, "speed": speed}
