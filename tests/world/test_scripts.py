import gc
import sys

import pytest
from world.world_support import fails, level, save, thing

import sparklight as sl


@pytest.fixture
def load(tmp_path):
    def load(files, *entities, scripts=("game.py",), **options):
        for name, source in files.items():
            save(tmp_path / name, source)
        return sl.World(level(*entities, scripts=scripts, resources={"trail": ""}), base_dir=tmp_path, **options)

    return load


def marking(letter):
    return f"""
@sl.system
def {letter}(world):
    world.set("/resources/trail", world.get("/resources/trail") + "{letter}")
"""


def test_relative_imports_of_every_form_load_each_file_once_and_keep_the_order_of_declaring(load):
    files = {
        "code/game.py": f"{marking('a')}\nfrom . import first\nfrom .kit import tool\n{marking('e')}",
        "code/first.py": f"from . import game\n{marking('b')}",
        "code/kit/__init__.py": marking("c"),
        "code/kit/tool.py": "from ...common.base import *\nfrom ..first import b",
        "common/base.py": marking("d"),
    }
    world = load(files, scripts=["code/game.py", "code/first.py"])
    world.step()
    assert world.get("/resources/trail") == "abcde"


def test_systems_made_in_a_loop_or_imported_by_name_belong_to_the_world(load, tmp_path, monkeypatch):
    save(tmp_path / "lib" / "sparklight_test_library.py", marking("x") + marking("unused"))
    monkeypatch.syspath_prepend(tmp_path / "lib")
    source = """
        for letter in "ab":
            sl.system(name=letter)(lambda world, letter=letter: world.log(letter))
        from sparklight_test_library import x
    """
    for _ in range(2):
        world = load({"game.py": source})
        world.step()
        assert (world.get("/resources/trail"), [event.message for event in world.events()]) == ("x", ["a", "b"])


def test_postponed_annotations_may_name_later_classes(load, tmp_path):
    (tmp_path / "game.py").write_text(
        "from __future__ import annotations\nimport dataclasses\nimport sparklight as sl\n"
        "@sl.component\nclass Ship:\n    gun: Gun | None = None\n"
        "@dataclasses.dataclass\nclass Gun:\n    aim: sl.Vec2\n",
        "utf-16",
    )
    assert load({}, thing("S", Ship={"gun": {"aim": [1, 2]}})).entity("S")["Ship"].gun.aim == sl.Vec2(1, 2)


def test_a_script_may_shadow_a_built_in_or_share_a_regions_name(load):
    source = "@sl.component\nclass Sprite:\n    n: int = 1\n@sl.component\nclass events:\n    n: int = 2"
    world = load({"game.py": source}, thing("X", Sprite={}, events={}))
    assert world.get("/entities/X") == {"Sprite": {"n": 1}, "events": {"n": 2}}
    assert world.drawing().sprites == b""
    with fails("E_SCRIPT", "other fields"):
        world.query(sl.Sprite)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\ndef broken(:", ["game.py, line 3", "SyntaxError"]),
        ("from .helper import x", ["helper.py, line 2", "ZeroDivisionError"]),
        ("from .absent import x", ["game.py, line 2", "absent"]),
        ("import helper", ["from . import helper"]),
        ("raise SystemExit", ["SystemExit"]),
        ("@sl.component\nclass A:\n    x: set[int]", ["A.x", "list[X]"]),
        ("@sl.component\nclass A:\n    x: dict[int, int]", ["A.x"]),
        ("import enum\n@sl.component\nclass A:\n    x: list[enum.IntFlag('F', 'A B')]", ["A.x", "Flag", "combin"]),
        ("@sl.component\nclass A:\n    x: 'Missing'", ["Missing"]),
        ("@sl.component\nclass A:\n    x: int = None", ["default of A.x"]),
        ("@sl.component\nclass A:\n    x: list[int] = []", ["default_factory"]),
        ("@sl.component\ndef f(): pass", ["a class"]),
        ("@sl.system(every=0)\ndef f(world): pass", ["every"]),
        ("@sl.system\ndef f(world): yield", ["plain function"]),
        (marking("a") + marking("a"), ["more than one system"]),
    ],
)
def test_a_script_that_cannot_load_says_where_and_why(load, source, words):
    with fails("E_SCRIPT", *words):
        load({"game.py": source, "helper.py": "x = 1 / 0"})


def test_a_missing_script_suggests_its_neighbour(load):
    with fails("E_SCRIPT", 'did you mean "games.py"'):
        load({"games.py": ""})


def test_a_failure_is_placed_in_the_game_and_not_in_what_it_called(load):
    files = {
        "game.py": "from .parts import read\n@sl.system\ndef tick(world):\n    read(world)",
        "parts.py": "def read(world):\n    world.get('/entities/Ghost')",
    }
    with fails("E_SCRIPT", "parts.py, line 3", "tick", "Ghost", path="/entities/Ghost") as caught:
        load(files).step()
    assert caught.value.__cause__.code == "E_PATH_NOT_FOUND"


def test_undecorated_objects_are_refused():
    with fails("E_SCRIPT", "@sl.system"):
        sl.World(systems=[print])
    with fails("E_SCRIPT", "@sl.component"):
        sl.World(components=[dict])


def test_a_field_without_a_default_is_required_in_components_and_resources():
    @sl.component
    class Door:
        key: str

    @sl.resource
    class Rules:
        target: sl.Entity | None

    with fails("E_SCENE_SCHEMA", "Door/key: it is required", "/resources/Rules/target: it is required"):
        sl.World(level(thing("D", Door={})), components=[Door, Rules])
    scene = level(thing("D", Door={"key": "k"}), resources={"Rules": {"target": "D"}})
    world = sl.World(scene, components=[Door, Rules])
    assert world.resource(Rules).target[Door].key == "k"
    with fails("E_BAD_VALUE", "cannot be removed"):
        world.remove("/resources/Rules")


def test_a_games_own_character_is_an_ordinary_component(load):
    source = "@sl.component\nclass Character:\n    health: int = 3"
    world = load({"game.py": source}, thing("Hero", Character={}, Body={}), thing("Ghost", Character={}))
    world.step()
    assert world.get("/entities/Hero/Body/velocity/1") < 0
    assert world.get("/entities/Ghost") == {"Character": {"health": 3}}


def test_the_built_in_character_cannot_use_a_games_own_body(load):
    with fails("E_SCENE_SCHEMA", "built-in Body"):
        load({"game.py": "@sl.component\nclass Body:\n    limbs: int = 4"}, thing("Hero", Character={}))


def test_a_postponed_annotation_may_name_a_class_in_the_components_body(load):
    source = """
    import enum
    @sl.component
    class Door:
        class State(enum.Enum):
            SHUT = 0
            OPEN = 1
        state: "State" = State.SHUT
    """
    assert load({"game.py": source}, thing("D", Door={"state": "OPEN"})).entity("D")["Door"].state.value == 1


def test_an_imported_submodule_is_an_attribute_of_its_package(load):
    load({"game.py": "from .rules.speed import TOP\nfrom . import rules\nrules.speed.TOP", "rules/speed.py": "TOP = 1"})


def test_a_class_is_declared_once():
    with fails("E_SCRIPT", "Body is a component already"):
        sl.resource(sl.Body)
    assert sl.Body in sl.World().spawn(None, [sl.Body()])


def test_a_bad_declaration_gives_its_code_and_place_once(load):
    with fails("E_SCRIPT", "the default of A.x") as caught:
        load({"game.py": "@sl.component\nclass A:\n    x: int = 1.5"})
    assert caught.value.message.count("game.py") == 1 and "E_SCRIPT" not in caught.value.message


def test_a_running_system_may_define_dataclasses_and_import_its_worlds_own_modules(load, tmp_path):
    source = """from __future__ import annotations
import dataclasses, importlib.util, pkgutil, typing
from importlib import import_module
import sparklight as sl

@sl.system
def tick(world):
    @dataclasses.dataclass
    class Local:
        at: sl.Vec2
        most: typing.ClassVar[int] = 3
    assert typing.get_type_hints(Local)["at"] is sl.Vec2 and len(dataclasses.fields(Local)) == 1
    tally = importlib.import_module(".kit.tally", __package__)
    from . import kit
    from .kit import tally as again
    assert tally is again is import_module(f"{__package__}.kit.tally") is import_module(".tally", kit.__name__)
    assert import_module("..game", kit.__name__).tick is tick and import_module("typing") is typing
    assert [each.name for each in pkgutil.iter_modules(kit.__path__)] == ["tally"] and importlib.util.find_spec("os")
    tally.worlds.append(world)
    world.set("/resources/trail", len(tally.worlds))
"""
    (tmp_path / "game.py").write_text(source)
    modules = set(sys.modules)
    worlds = [load({"kit/tally.py": "worlds = []"}) for _ in range(2)]
    gc.collect()
    worlds[0].step(3)
    worlds[1].step(2)
    assert [world.get("/resources/trail") for world in worlds] == [3, 2]
    del worlds
    gc.collect()
    assert not [name for name in set(sys.modules) - modules if "scripts" in name]


def test_a_script_that_loads_its_own_scene_is_told_where_and_why(tmp_path):
    scene = {"version": 1, "scripts": ["game.py"]}
    (tmp_path / "game.py").write_text(f"import sparklight as sl\nsl.World({scene}, base_dir={str(tmp_path)!r})")
    with pytest.raises(sl.SparklightError, match=r"game.py, line 2: the script failed to load: it loads a scene"):
        sl.World(scene, base_dir=tmp_path)


def test_an_error_in_a_generated_method_is_placed_at_its_caller(tmp_path):
    source = "import dataclasses\n@dataclasses.dataclass(frozen=True)\nclass A:\n    x: int = 0\nA().x = 1"
    (tmp_path / "game.py").write_text(source)
    with pytest.raises(sl.SparklightError, match=r"game.py, line 5: .*FrozenInstanceError"):
        sl.World({"version": 1, "scripts": ["game.py"]}, base_dir=tmp_path)
