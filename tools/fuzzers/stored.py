"""Snapshot files and replays. Each change is made inside the compression, the checksums and the seals."""

import json
import struct
import zlib
from collections.abc import Callable
from functools import cache, cached_property, lru_cache, partial
from pathlib import Path
from random import Random
from typing import Any

import sparklight as sl
from fuzzers.mutations import FLOATS, INTEGERS, TEXTS, Vocabulary, changed_bytes, changed_number, how_many
from fuzzers.reader import Reader, may_be_refused, put_to_work
from fuzzers.scenes import generated_world
from sparklight import storage
from sparklight._state import packing
from sparklight._state.fields import WIDTHS, Kind
from sparklight._state.store import handle_of
from sparklight.storage import container, spans
from sparklight.storage.container import END, MANIFEST, REPLAY, SNAPSHOT, Format, deflated, inflated
from sparklight.storage.recording import DICTIONARY_BYTES
from sparklight.storage.snapshot_files import SnapshotFile
from sparklight.storage.verification import rerun

Blocks = list[tuple[bytes, bytes]]
MOST_FRAMES = 40  # A file may rightly ask for any number.
GAMES = ("platformer/scenes/river", "platformer/scenes/main", "topdown/scenes/main", "racing/scenes/main")
_PREFIX = struct.Struct("<8sII")
_unpacked = lru_cache(packing.unpack)


def changed_json(dice: Random, data: bytes) -> bytes:
    return json.dumps(_vocabulary_of(data).changed(dice, json.loads(data))).encode()


@lru_cache
def _vocabulary_of(data: bytes) -> Vocabulary:
    return Vocabulary([json.loads(data)])


@cache
def _fields(description: str) -> tuple[int, list[tuple[range, Kind]], list[int]]:
    """A row's size; each field's offsets and kind; and its weight, which is more if it may hold an index."""
    fields, weights, end, widest = [], [], 0, 4
    for name, kind_name, count, *_ in json.loads(description):
        width = WIDTHS[kind := Kind[kind_name]]
        end, widest = end + -end % width, max(widest, width)
        fields.append((range(end, end + count * width, width), kind))
        weights.append((1 if kind in (Kind.F32, Kind.F64, Kind.BOOL) else 3) * (2 if name.startswith("_") else 1))
        end += count * width
    return end + -end % widest, fields, weights


def changed_state(dice: Random, data: bytes) -> bytes:
    """Changes a world's rows, as their own descriptions lay them out."""
    if dice.random() < 0.03:
        return packing.seal(changed_bytes(dice, data[:-8]))
    state = _unpacked(data)
    magic, version, size = _PREFIX.unpack_from(data)
    header, rows, texts = json.loads(data[_PREFIX.size : _PREFIX.size + size]), dict(state.rows), dict(state.texts)
    for _ in range(how_many(dice)):
        name = dice.choices(list(rows), [len(each) ** 0.25 for each in rows.values()])[0]
        rows[name] = _changed_rows(dice, bytearray(rows[name]), state.descriptions[name], texts)
        header["regions"][name][0] = len(rows[name])
    header["texts"] = list(texts.values())
    text = changed_json(dice, json.dumps(header).encode()) if dice.random() < 0.02 else json.dumps(header).encode()
    return packing.seal(b"".join([_PREFIX.pack(magic, version, len(text)), text, *rows.values()]))


def _changed_rows(dice: Random, rows: bytearray, description: str, texts: dict[int, str]) -> bytes:
    size, fields, weights = _fields(description)
    row, other = (size * dice.randrange(len(rows) // size) for _ in range(2))
    if dice.random() < 0.12:
        start, end = dice.choice([(row, row + size), (len(rows), len(rows)), (row, len(rows))])
        rows[start:end] = dice.choice([rows[other : other + size], bytes(size), b""])
        return bytes(rows)
    offsets, kind = dice.choices(fields, weights)[0]
    offset = dice.choice(offsets)
    own, others = (slice(start + offset, start + offset + WIDTHS[kind]) for start in (row, other))
    rows[own] = rows[others] if dice.random() < 0.2 else _changed_element(dice, bytes(rows[own]), kind, texts)
    return bytes(rows)


def _changed_element(dice: Random, old: bytes, kind: Kind, texts: dict[int, str]) -> bytes:
    number = int.from_bytes(old, "little")
    if kind in (Kind.F32, Kind.F64):
        code = "<f" if kind == Kind.F32 else "<d"
        value = changed_number(dice, struct.unpack(code, old)[0])
        return struct.pack(code, min(max(value, -3.4e38), 3.4e38) if kind == Kind.F32 else value)
    if kind in (Kind.TEXT, Kind.JSON):
        text = dice.choice([*TEXTS, *map(str, FLOATS), *texts.values()]).encode(errors="replace").decode()
        if kind == Kind.JSON and number in texts and dice.random() < 0.8:
            value = _loaded(texts[number])
            text = json.dumps(Vocabulary([value]).changed(dice, value), separators=(",", ":"))
        texts[number := handle_of(text)] = text
    else:
        number = dice.choice([number + 1, number - 1, dice.randrange(4), dice.randrange(64), dice.choice(INTEGERS)])
    return (number % (1 << 8 * len(old))).to_bytes(len(old), "little")


def _loaded(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def sealed(dice: Random, file_format: Format, blocks: Blocks) -> bytes:
    """Now and then it also changes the blocks as a whole, or the file."""
    at, roll = dice.randrange(len(blocks)), dice.random()
    if roll < 0.03:
        blocks[at : at + dice.randrange(2)] = dice.choices(blocks, k=dice.randrange(2))
    elif roll < 0.06:
        blocks[at] = blocks[at][0], changed_bytes(dice, blocks[at][1])
    sealer = container.Sealer(file_format)
    data = file_format.first_line + b"".join(sealer.block(*block) for block in blocks)
    return changed_bytes(dice, data) if roll > 0.98 else data


def _starts(samples: Path) -> list[Callable[[], sl.World]]:
    games = [partial(sl.World.load, samples / f"{name}.scene.json") for name in GAMES]
    return [*games, *(partial(generated_world, seed, 45) for seed in range(8))]


def _play(world: sl.World) -> None:
    """Gives a command of most kinds."""
    size = len(world.get("/gravity"))
    for frame in range(12):
        world.set_action("move", frame / 7)
        world.step()
        if frame == 3:
            ball = {"shape": "circle" if size == 2 else "sphere", "radius": 0.5}
            world.spawn("Late", {"Transform": {"position": [0, 1, 0][:size]}, "Body": {}, "Collider": ball})
            world.patch("/entities/Late", {"Body": {"gravity_scale": 2}})
            world.set("/entities/Late/Body/velocity", [1] * size)
            world.apply_impulse("Late", [1] * size)
            world.set_column("Body", "gravity_scale", [1.5], [world.entity("Late")])
            world.emit("noted", "Late", count=1)
            earlier = world.snapshot()
        elif frame == 6:
            world.remove("Late")
            world.restore(earlier)


class Snapshots(Reader):
    file_name = "fuzzed.snapshot"

    @cached_property
    def files(self) -> list[Callable[[], Blocks]]:
        return [cache(partial(self._saved, start)) for start in _starts(self.samples)]

    def _saved(self, start: Callable[[], sl.World]) -> Blocks:
        _play(world := start())
        storage.save_snapshot(world, self.file)
        return container.read_blocks(self.file, SNAPSHOT)

    def make(self, dice: Random) -> bytes:
        blocks, roll = list(dice.choice(self.files)()), dice.random()
        if roll < 0.05:
            blocks[0] = MANIFEST, changed_json(dice, blocks[0][1])
        else:
            at, change = (2, changed_json) if roll < 0.1 else (1, changed_state)
            blocks[at] = blocks[at][0], deflated(change(dice, inflated(blocks[at][1])))
        return sealed(dice, SNAPSHOT, blocks)

    def use(self) -> None:
        file = SnapshotFile(self.file, self.samples)
        world = file.game.blank()
        assert isinstance(world, sl.World)
        try:
            file.pour_into(world)
        except sl.SparklightError as error:
            if "but loads as" not in error.message:  # A forger would state the right hash. The world has the rows.
                raise
        put_to_work(world)
        if zlib.crc32(self.file.read_bytes()) % 8 == 0 and file._recipe_end <= 3 * MOST_FRAMES:  # It is slow.
            with may_be_refused():
                storage.verify_snapshot(self.file, base_dir=self.samples)


class Replays(Reader):
    file_name = "fuzzed.replay"

    @cached_property
    def files(self) -> list[Callable[[], Blocks]]:
        return [cache(partial(self._recorded, start)) for start in _starts(self.samples)[::2]]

    def _recorded(self, start: Callable[[], sl.World]) -> Blocks:
        with storage.record(world := start(), self.file, keyframe_every=5):
            _play(world)
        return container.read_blocks(self.file, REPLAY)

    def make(self, dice: Random) -> bytes:
        blocks = list(dice.choice(self.files)())
        at = dice.choices(range(len(blocks)), [3 if kind in (MANIFEST, spans.SPAN) else 1 for kind, _ in blocks])[0]
        blocks[at] = blocks[at][0], self._changed(dice, *blocks[at], inflated(blocks[1][1][spans.NUMBER.size :]))
        return sealed(dice, REPLAY, blocks)

    def _changed(self, dice: Random, kind: bytes, content: bytes, first_state: bytes) -> bytes:
        if kind == MANIFEST:
            return deflated(changed_json(dice, inflated(content)))
        if kind == spans.SPAN:
            packed = spans.Span(content)._packed
            head, logs = content[: -len(packed)], inflated(packed, has_tail=True)
            numbers = packed[len(deflated(logs)) :]
            if dice.random() < 0.15:
                return changed_bytes(dice, head) + packed
            return head + deflated(changed_json(dice, logs)) + numbers
        size, like = 16 if kind == END else spans.NUMBER.size, first_state[:DICTIONARY_BYTES]
        state = inflated(content[size:], like)
        return content[:size] + deflated(changed_state(dice, state), b"" if state == first_state else like)

    def use(self) -> None:
        replay = storage.Replay(self.file, base_dir=self.samples)
        replay.warnings()
        with may_be_refused():
            rerun(replay, render=False, frame_limit=MOST_FRAMES).verification(self.folder / "out")
        put_to_work(replay.seek(min(replay.last_frame, replay.first_frame + MOST_FRAMES)))
