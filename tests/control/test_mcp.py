"""`sparklight mcp`, through the SDK's own client."""

import base64
import io
import json
import sys

import anyio
import jsonschema
from cli.cli_support import environment
from control.control_support import PLATFORMER, serving
from mcp import Client, StdioServerParameters
from PIL import Image

import sparklight as sl
from sparklight.control.mcp_tools import MOST_CHARACTERS, Tools, schemas


def converse(folder, words, talk):
    async def run():
        command = ["-m", "sparklight", "mcp", *map(str, words)]
        server = StdioServerParameters(command=sys.executable, args=command, cwd=folder, env=environment())
        async with Client(server) as client:
            tools = {each.name: each.input_schema for each in (await client.list_tools()).tools}

            async def call(tool, is_error=False, /, **arguments):
                jsonschema.validate(arguments, tools[tool])
                result = await client.call_tool(tool, arguments)
                text, *images = result.content
                assert result.is_error == is_error, text.text
                assert len(text.text) <= MOST_CHARACTERS
                sizes = [Image.open(io.BytesIO(base64.b64decode(each.data))).size for each in images]
                return json.loads(text.text) | {"images": sizes}

            await talk(call)

    anyio.run(run)


def test_an_agent_fails_restores_succeeds_and_exports_a_passing_scenario(tmp_path):
    coins = {"kind": "world", "path": "/ui/Coins/text", "op": "eq", "value": "1/6"}

    async def talk(call):
        assert "open_game" in (await call("step", True))["error"]
        hello = await call("open_game", path=str(PLATFORMER / "scenes" / "river.scene.json"))
        assert "D" in hello["input"]["move_x"]["positive"]
        await call("step", n=5)
        assert {"Hero", "Coin1"} <= {each["name"] for each in (await call("scene", limit=30))["scene"]["entities"]}
        await call("snapshot", name="start")
        assert (await call("step", True, n=60, held=["A"], until=coins))["code"] == "E_ASSERT_FAILED"
        await call("restore", name="start")
        await call("step", n=200, held=["D"], until=coins)
        await call("assert", that=coins)
        assert (await call("screenshot"))["images"] == [(640, 360)]
        last = (await call("export", path="coin.scenario.json"))["hash"]
        assert last in (await call("run_scenarios", paths=["coin.scenario.json"]))["account"]

    converse(tmp_path, [], talk)
    assert sl.run_file(tmp_path / "coin.scenario.json", out=tmp_path).passed


def test_what_scripts_print_stays_off_the_wire(scene, tmp_path):
    async def talk(call):
        await call("tell", message="hello")
        assert (await call("step", n=2))["steps"] == 2

    converse(tmp_path, [scene], talk)


def test_a_failed_scenario_comes_with_its_cause_and_picture_and_a_check_runs(scene, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", environment()["PYTHONPATH"])
    steps = [{"do": "step", "frames": 2}, {"do": "assert", "that": {"kind": "frame", "op": "eq", "value": 7}}]
    for name, count in (("bad", 2), ("good", 1)):
        content = {"version": 1, "name": name, "scene": scene.name, "steps": steps[:count]}
        (tmp_path / f"{name}.scenario.json").write_text(json.dumps(content))
    reply, pictures = Tools().call("run_scenarios", {"paths": ["bad.scenario.json"]})
    assert (reply["ok"], len(pictures)) == (False, 1) and "found 2" in reply["account"]
    assert "0 findings" in Tools().call("check_scenarios", {"paths": ["good.scenario.json"]}).reply["account"]


def test_replies_are_small_unless_asked_for_in_full(scene):
    tools = Tools()
    tools.call("open_game", {"path": str(scene)})
    tools.call("set", {"path": "/resources/map", "value": [list(range(300))] * 300})
    short = tools.call("get", {"path": "/resources/map"}).reply
    assert len(json.dumps(short)) <= MOST_CHARACTERS and short["value"][-1] == "... of 300" and "shortened" in short
    assert len(tools.call("get", {"path": "/resources/map", "full": True}).reply["value"]) == 300
    assert all(each["description"] and each["type"] == "object" for each in schemas().values())


def test_a_game_that_quits_can_be_restored_and_exported(scene):
    tools = Tools()
    tools.call("open_game", {"path": str(scene)})
    tools.call("snapshot", {"name": "start"})
    assert tools.call("step", {"n": 50, "actions": {"leave": 1}}).reply["quit_at"] == 5
    tools.call("restore", {"name": "start"})
    assert tools.call("step", {"n": 9}).reply["steps"] == 9
    report = sl.run_file(tools.call("export", {"path": "a.scenario.json"}).reply["path"])
    assert (report.passed, report.frames) == (True, 14)


def test_a_factory_is_opened_as_it_is_now(scene, tmp_path):
    tools = Tools()
    for own, neighbours in ((1, 2), (30, 40)):
        (tmp_path / "edited_rules.py").write_text(f"N = {neighbours}")
        (tmp_path / "edited.py").write_text(
            f"from edited_rules import N\nclass Game:\n    step = print\n    def dump(self): return [{own}, N]"
        )
        tools.call("open_game", {"path": "edited.py:Game"})
        assert tools.call("scene", {}).reply["scene"] == [own, neighbours]


def test_it_can_play_a_game_that_is_being_served(scene, tmp_path):
    with serving(tmp_path, scene) as served:
        tools = Tools(port=served.port)
        tools.call("step", {"n": 4})
        assert len(tools.call("screenshot", {}).pictures) == 1
        with served.connect() as game:
            assert game.hello()["steps"] == 4
