"""Files that are damaged, cut, foreign, or sealed around bad content."""

import json
import random
import warnings
from contextlib import suppress

import pytest
from storage.storage_support import play, recorded, sparklight

import sparklight as sl
from sparklight._state import packing
from sparklight.harness.diff import diff
from sparklight.storage import container
from sparklight.storage.container import REPLAY, SNAPSHOT

OPENERS = {SNAPSHOT: lambda path: sl.load_snapshot(path).step(2), REPLAY: lambda path: sl.verify_replay(path)}


@pytest.fixture(params=OPENERS, ids=lambda each: each.name)
def stored(request, tmp_path):
    file = recorded(tmp_path)
    if request.param is SNAPSHOT:
        sl.save_snapshot(play(sl.Replay(file).start()), file := tmp_path / "a.snapshot")
    return file, request.param


def test_any_changed_byte_is_refused(stored):
    file, kind = stored
    data = file.read_bytes()
    for at in [*range(40), *range(40, len(data), 61), len(data) - 1]:
        changed = data[at] ^ 0x21 or 1  # A zero at the very end is what a crash leaves, and reads as a cut.
        file.write_bytes(data[:at] + bytes([changed]) + data[at + 1 :])
        with pytest.raises(sl.SparklightError, match=kind.error_code):
            OPENERS[kind](file)


def test_foreign_files_are_named(stored, tmp_path):
    file, kind = stored
    data, other = file.read_bytes(), REPLAY if kind is SNAPSHOT else SNAPSHOT
    cases = {
        b"": "is empty",
        b"\x80\x04pickle": "is not a",
        other.first_line + data: f"is a {other.name}",
        data.replace(b" 1\n", b" 2\n", 1): "has format 2",
        data.replace(b"\n", b"\r\n"): "line ends",
        data + b"more": "after its end",
    }
    for content, words in cases.items():
        file.write_bytes(content)
        with pytest.raises(sl.SparklightError, match=f"{kind.error_code}.*{words}"):
            OPENERS[kind](file)
    for path in (tmp_path, tmp_path / "absent"):
        with pytest.raises(sl.SparklightError, match=kind.error_code):
            OPENERS[kind](path)


@pytest.mark.parametrize("tail", [b"", bytes(3000)])
def test_a_cut_recording_plays_up_to_its_last_whole_block(tmp_path, tail):
    file = recorded(tmp_path, 200)
    data, hashes, reached = file.read_bytes(), sl.Replay(file).hashes(), set()
    for length in range(30, len(data) - 20, 97):
        file.write_bytes(data[:length] + tail)
        try:
            result = sl.verify_replay(file)
        except sl.SparklightError as error:
            assert error.code == "E_REPLAY_FILE" and not reached, error
            continue
        assert result.passed and not result.complete and result.hash == hashes[result.frames]
        reached.add(result.frames)
    assert reached == {50, 100, 150, 200}


def resealed(file, kind, blocks):
    sealer = container.Sealer(kind)
    file.write_bytes(kind.first_line + b"".join(sealer.block(*each) for each in blocks))


def garbled(dice, value):
    if isinstance(value, dict | list) and value and dice.random() < 0.9:
        key = dice.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = garbled(dice, value[key])
        return value
    return dice.choice([None, -1, 3, 2**70, "x", "", [], {}, [[0]], 0.5, True])


def spoiled(dice, content):
    """Changes something inside whatever packing the block has, and packs it again."""
    for start in range(len(content)):
        with suppress(Exception):
            inner = container.inflated(content[start:], has_tail=True)
            return content[:start] + container.deflated(spoiled(dice, inner))
    with suppress(ValueError):
        return json.dumps(garbled(dice, json.loads(content))).encode()
    at = dice.randrange(len(content) or 1)
    changed = content[:at] + dice.randbytes(1) + content[at + 1 :]
    return packing.seal(changed[:-8]) if content.startswith(b"SPARKSNP") else changed


def test_sealed_nonsense_gets_a_coded_error_or_none(stored):
    file, kind = stored
    blocks, dice, whole = container.read_blocks(file, kind), random.Random(0), file.with_name(f"whole.{kind.name}")
    whole.write_bytes(file.read_bytes())
    refused = 0
    for _ in range(250):
        index = dice.randrange(len(blocks))
        resealed(
            file, kind, [*blocks[:index], (blocks[index][0], spoiled(dice, blocks[index][1])), *blocks[index + 1 :]]
        )
        for use in (
            OPENERS[kind],
            lambda path: diff(whole, path),
            sl.verify_snapshot if kind is SNAPSHOT else lambda path: sl.Replay(path).seek(77),
        ):
            try:
                with warnings.catch_warnings(action="ignore"):
                    use(file)
            except sl.SparklightError:
                refused += 1
    assert refused > 100


def test_a_file_cannot_have_anything_but_a_script_run(tmp_path):
    (tmp_path / "notes.txt").write_text("open('ran', 'w')")
    sl.save_snapshot(sl.World(base_dir=tmp_path), file := tmp_path / "a.snapshot")
    (kind, manifest), *rest = container.read_blocks(file, SNAPSHOT)
    forged = json.loads(manifest)
    forged["game"]["scene"]["scripts"] = ["notes.txt"]
    resealed(file, SNAPSHOT, [(kind, json.dumps(forged).encode()), *rest])
    result = sparklight(tmp_path, "snapshot", "verify", file)
    assert result.code == 2 and "end in .py" in result.err and not (tmp_path / "ran").exists()


@pytest.mark.parametrize("like", [b"", b"sparklight"])
@pytest.mark.parametrize("size", [999, 1000, 1001, 1258, 300_000])
def test_long_data_is_measured_before_it_is_inflated(monkeypatch, size, like):
    monkeypatch.setattr(container, "_UNMEASURED_BYTES", 1000)
    for data in (bytes(size), random.Random(0).randbytes(size)):
        packed = container.deflated(data, like)
        assert container.inflated(packed, like, size) == data
        for bad, most in ((packed, size - 1), (packed[:-1], size), (packed + b"more", size)):
            with pytest.raises(ValueError, match="its compressed data"):
                container.inflated(bad, like, most)
