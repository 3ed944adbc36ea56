import json
import struct
from pathlib import Path

import pytest
from blake3 import blake3
from cli.cli_support import environment, python, with_script

import sparklight as sl
from sparklight.harness import compare_traces, find_cases, run_case, write_trace
from sparklight.harness.dice import Dice
from sparklight.seals import chain_digest, plain_blake3

SAMPLE = Path(__file__).parents[2] / "samples/machines/scenarios/machines-rope-breaks.scenario.json"


@pytest.fixture(scope="module")
def lines():
    return [str(run_case(case)) for case in find_cases(fuzz=8)]


def digest(folder, *arguments, **variables):
    return python(folder, "-m", "sparklight", "digest", *arguments, env=environment(**variables))


@pytest.mark.parametrize("size", [0, 1, 63, 64, 65, 1023, 1024, 1025, 2048, 2049, 3072, 4097, 7168, 8192, 31745])
def test_the_plain_blake3_is_the_packages(size):
    data = bytes(index % 251 for index in range(size))
    assert plain_blake3(data) == blake3(data).digest()


def test_the_dice_are_splitmix64():
    dice = Dice(0)
    assert [dice.bits(), dice.bits()] == [0xE220A8397B1DCDAF, 0x6E789E6AA1B965F4]


def test_different_cases_and_seeds_differ(lines):
    chains = {line.split()[1] for line in lines}
    assert len(chains) == len(lines) and {len(chain) for chain in chains} == {64}


@pytest.mark.parametrize(("index", "simd"), list(enumerate(sl.build_info()["simd_available"])))
def test_replicas_agree_whatever_the_simd_path_threads_and_hash_seed(lines, tmp_path, index, simd):
    threads = str(1 + (index + 1) % 3)
    result = digest(tmp_path, "--fuzz", "8", "--threads", threads, SPARKLIGHT_SIMD=simd, PYTHONHASHSEED=str(index))
    assert (result.code, result.out.splitlines()) == (0, lines), result.err


def test_the_standard_library_alone_gives_the_same_and_lists_the_rest_as_skipped(lines, tmp_path):
    result = python(tmp_path, "-S", "-m", "sparklight.harness", "--fuzz", "8", str(SAMPLE))
    others = [line.split()[:2] for line in result.out.splitlines() if line not in lines]
    assert others == [[label, "skipped"] for label in ("textures-2d", "textures-3d", "ui", "scenarios")], result.err
    assert len(result.out.splitlines()) == len(lines) + 1


def test_generated_scenes_have_every_component_of_physics():
    seen = set()
    for case in find_cases("fuzz-*", fuzz=30):
        run_case(case, observe=lambda world: world.frame == 1 and seen.update(components_of(world)))
    assert seen >= {"Body", "Collider", "Joint", "Character", "Parent", "Vehicle", "Wheel"}


def components_of(world):
    return {name for entity in world.dump()["entities"] for name in entity["components"]}


def test_a_digest_is_the_chain_of_the_frames_hashes():
    hashes = []
    result = run_case(*find_cases("fuzz-5"), observe=lambda world: hashes.append(int(world.hash(), 16)))
    assert result.chain == blake3(struct.pack("<120Q", *hashes)).hexdigest()


def test_a_scenario_has_the_digest_of_its_report_and_writes_nothing(tmp_path):
    result = digest(tmp_path, str(SAMPLE), "--only", "machines-rope-breaks", "--threads", "2")
    assert not list(tmp_path.iterdir())
    report = sl.run_file(SAMPLE, out=tmp_path, render=False)
    assert result.out.split() == ["scenario/machines-rope-breaks", report.chain_digest], result.err


def test_the_command_itself_needs_no_other_package(lines, tmp_path):
    result = python(tmp_path, "-S", "-m", "sparklight", "digest", str(SAMPLE), "--only", "2d,machines-rope-breaks")
    assert result.out.splitlines() == [lines[0], "scenarios skipped (needs blake3, msgspec, numpy)"], result.err


def test_a_noisy_or_broken_scenario_spoils_no_other_line(tmp_path):
    scene = with_script(tmp_path, "import os\n@sl.system\ndef talk(world):\n    os.write(1, b'noise')")
    for name, step in ("broken", {"do": "restore", "name": "never"}), ("日本é", {"do": "step", "frames": 2}):
        scenario = {"version": 1, "name": name, "scene": scene, "steps": [step]}
        (tmp_path / f"{name}.scenario.json").write_text(json.dumps(scenario))
    result = digest(tmp_path, ".", "--only", "scenario/*", PYTHONIOENCODING="cp1252")
    label, chain = result.out.encode("latin-1").decode().split()
    assert (result.code, label, len(chain)) == (2, "scenario/日本é", 64)
    assert "scenario/broken: E_SCENARIO_STEP" in result.err


def test_an_observers_error_is_not_blamed_on_the_game():
    with pytest.raises(ZeroDivisionError):
        run_case(*find_cases("scenario/*", scenarios=SAMPLE), observe=lambda world: 1 / 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_not_taken_for_a_difference(tmp_path):
    with Path("/dev/full").open("wb") as full:
        result = python(tmp_path, "-m", "sparklight", "digest", "--only", "2d", stdout=full)
    assert result.code == 2 and "cannot write" in result.err and "Traceback" not in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--only ragdol", 'did you mean "ragdoll"'),
        ("--fuzz -1", "E_BAD_VALUE"),
        ("--fuzz 99999999999", "E_LIMIT"),
        ("--threads 0", "threads"),
        ("--locate pixels-*", "takes one case"),
        ("--compare a b", "cannot read a"),
        ("nowhere", "E_SCENARIO_IO"),
    ],
)
def test_bad_input_is_explained(tmp_path, arguments, message):
    result = digest(tmp_path, *arguments.split())
    assert (result.code, result.out) == (2, "") and message in result.err


def trace(label="fuzz-0"):
    written = []
    write_trace(*find_cases(label), written.append)
    return written


def compare(folder, ours, theirs, encoding="utf-8", newline="\n"):
    (folder / "a").write_text("\n".join(ours))
    (folder / "b").write_bytes((newline.join(theirs) + newline).encode(encoding))
    return compare_traces(folder / "a", folder / "b")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_trace_reads_the_same_however_it_was_saved(tmp_path, encoding):
    assert compare(tmp_path, trace(), trace(), encoding, "\r\n") is None


def test_compare_finds_the_frame_and_region_of_a_planted_difference(tmp_path):
    [case], theirs = find_cases("vehicle"), []

    class Nudged:
        label, needs = case.label, ()

        def play(self, observe, threads):
            def nudge(world):
                if world.frame == 37:
                    world.set("/entities/Car/Vehicle/anti_roll", 0.123)
                observe(world)

            case.play(nudge, threads)

    write_trace(Nudged(), theirs.append)
    found = compare(tmp_path, trace("vehicle"), theirs)
    assert found.frame == 37 and "Vehicle" in found.regions[0]
    result = digest(tmp_path, "--compare", "a", "b")
    assert (result.code, result.out.strip()) == (1, str(found))


def test_a_shorter_run_differs_and_a_useless_trace_is_refused(tmp_path):
    whole = trace()
    early_end = f"end {chain_digest([int(line.split()[1], 16) for line in whole[1:11]])}"
    assert compare(tmp_path, whole, [*whole[:11], early_end]).frame == 11
    useless = {
        "not that of its frames": [*whole[:-1], early_end],
        "more than one": whole * 2,
        "cut short": whole[:-1],
        "line 4": whole[:3] + whole[4:],
        "is not the output": [],
        "of fuzz-1": trace("fuzz-1"),
        "E_SIM_VERSION": [whole[0] + "0", *whole[1:]],
    }
    for message, theirs in useless.items():
        with pytest.raises(sl.SparklightError, match=message):
            compare(tmp_path, whole, theirs)
