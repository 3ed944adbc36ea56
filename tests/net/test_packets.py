"""Packets that no honest peer sends. A test plugs into the link, or speaks through a real peer's connection."""

import gc
import tracemalloc
from random import Random

import pytest
from net.net_support import Table, driver, offline, random_inputs

import sparklight as sl
from sparklight import net
from sparklight.net import packets, wire
from sparklight.net.inputs import Entry, Notice
from sparklight.net.link import Plug
from sparklight.net.messages import Kind
from sparklight.storage import container


@pytest.fixture
def table(scene):
    """A match under way, whose packets are overheard."""
    table = Table(scene, input_delay=0)
    table.heard, carry = [], table.link._carry
    table.link._carry = lambda *sent: (table.heard.append(sent), carry(*sent))
    table.guest, table.carry = table.join(input_delay=0), carry
    table.script = random_inputs(2, 2, 120)
    table.drive = driver(table.script)
    table.until(lambda: table.guest.frame > 20)
    return table


def ends_well(table):
    return table.play(120) == {offline(sl.World.load(table.scene), table.script, 120)[-1]} and not table.errors


def dropped(peer):
    return {fault: count for fault, count in peer.stats.dropped.items() if count}


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda packet: b"", "malformed"),
        (lambda packet: packet[:9], "malformed"),
        (lambda packet: b"GET / HTTP/1.1\r\n\r\n", "malformed"),
        (lambda packet: packet.ljust(1201), "oversized"),
        (lambda packet: packet, "replayed"),
        (lambda packet: packet[:-1], "foreign"),
        (lambda packet: packet[:3] + bytes([packet[3] ^ 1]) + packet[4:], "foreign"),
    ],
)
def test_a_spoilt_packet_is_counted_and_changes_nothing(table, spoil, fault):
    for peer in table.peers:
        packet, origin, to = next(each for each in table.heard if each[2] == peer.address and each[0][:1] == b"\xa4")
        table.carry(spoil(packet), origin, to)
    assert ends_well(table)
    assert [dropped(peer) for peer in table.peers] == [{fault: 1}] * 2


def test_a_packet_sent_back_to_its_sender_is_foreign(table):
    packet, origin, to = table.heard[-1]
    table.carry(packet, to, origin)
    assert ends_well(table) and [dropped(peer) for peer in table.peers if dropped(peer)] == [{"foreign": 1}]


def test_a_whole_recorded_connection_does_not_get_in_again(scene):
    table, heard = Table(scene, key="secret", wait_for=1), []
    carry = table.link._carry
    table.link._carry = lambda *sent: (heard.append(sent), carry(*sent))
    guest = table.join(key="secret")
    table.until(lambda: table.host.players == [0, 1])
    table.peers.pop().close()
    table.tick(20)
    for packet, origin, to in list(heard):
        if origin == guest.address:
            carry(packet, origin, to)
            table.tick()
    assert not table.host._visitors and set(dropped(table.host)) == {"replayed"}


def test_a_flood_keeps_no_memory_and_gets_no_more_bytes_back(table):
    dice, strangers = Random(1), [Plug(table.link) for _ in range(50)]
    table.link._carry = table.carry

    def flood():
        for stranger in strangers * 20:
            knock = packets.sealed(packets.master_key(None), packets.KNOCK + dice.randbytes(32))
            junk = dice.choice([b"\xa1", b"\xa3", b"\xa4", b""]) + dice.randbytes(dice.choice([44, 300, 1199]))
            for peer in table.peers:
                stranger.send(knock, peer.address)
                stranger.send(junk, peer.address)
        table.tick(10, until=0)
        assert {len(packet) for each in strangers for packet, _ in each.receive()} == {len(knock)}
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        first, second = flood(), flood()
    finally:
        tracemalloc.stop()
    assert second - first < 10_000 and len(table.host._visitors) == 1
    assert sum(dropped(table.host).values()) == 2000 and ends_well(table)


def test_those_who_connect_and_say_nothing_are_few_and_soon_forgotten(table):
    master = packets.master_key(None)
    for stranger in [Plug(table.link) for _ in range(60)]:
        nonce = packets.new_nonce()
        cookie = table.host._cookies.of(stranger.address, nonce)
        stranger.send(packets.sealed(master, packets.ANSWER + nonce + cookie), table.host.address)
    table.tick(10)
    assert len(table.host._visitors) == 32
    table.tick(330, until=120)
    assert len(table.host._visitors) == 1 and ends_well(table)


def said_by(table, peer):
    return table.guest._connection if peer is table.guest else table.host._connections()[0]


LIES = {
    "another's input": lambda codec, frame: (Kind.INPUT, codec.encode(Entry(0, frame + 50, (("move", 1.0),)))),
    "input for the past": lambda codec, frame: (Kind.INPUT, codec.encode(Entry(1, 0, (("move", 1.0),)))),
    "input for next year": lambda codec, frame: (Kind.INPUT, codec.encode(Entry(1, 2**40, ()))),
    "another's action": lambda codec, frame: (Kind.INPUT, codec.encode(Entry(1, frame + 9, (("move@2", 1.0),)))),
    "a notice": lambda codec, frame: (Kind.INPUT, codec.encode(Entry(1, frame + 9, (), Notice.PLAYER_LEFT))),
    "no number": lambda codec, frame: (Kind.INPUT, codec.encode(Entry(1, frame + 9, (("move", float("nan")),)))),
    "a hash of the future": lambda codec, frame: (Kind.CHECK, wire.number(2**50), bytes(8)),
    "a state": lambda codec, frame: (Kind.STATE, wire.number(frame), bytes(8)),
    "a long message": lambda codec, frame: (Kind.INPUT, bytes(300_000)),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_guest_with_the_key_who_lies_is_dropped_and_the_match_goes_on(table, lie):
    table.guest._connection.send(*LIES[lie](table.guest._connection.encoder, table.guest.frame))
    table.until(lambda: table.guest in table.errors)
    assert dropped(table.host)["malformed"] == 1 and table.errors[table.guest].code == "E_NET_IO"
    table.play(200)
    assert table.host.players == [0] and table.host.frame == 200


@pytest.mark.parametrize("liar", [0, 1], ids=["host", "guest"])
def test_random_messages_raise_only_coded_errors(scene, liar):
    for seed in range(60):
        dice, table = Random(seed), Table(scene, net.Link())
        table.guest = table.join()
        table.until(lambda: table.guest.frame > 2)  # noqa: B023
        body = bytes(dice.choice([0, 1, 2, 8, 127, 255, dice.randrange(256)]) for _ in range(dice.randrange(20)))
        said_by(table, table.peers[liar]).send(seed % 14, body)
        table.tick(10)  # Any other exception fails here.
        assert liar == 0 or table.host not in table.errors or table.errors[table.host].code == "E_DESYNC"


def flipped(data):
    return container.deflated(data[:200] + bytes([data[200] ^ 0xFF]) + data[201:])


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: b"no deflate",
        lambda data: container.deflated(data)[:-9],
        lambda data: container.deflated(data[:-20]),
        lambda data: container.deflated(b"SPARKLIGHT" * 50),
        flipped,
        lambda data: container.deflated(bytes(sl.World({"version": 1, "dimensions": 3}).snapshot())),
    ],
)
def test_a_bad_snapshot_from_the_host_is_refused_and_the_world_stays_whole(scene, spoil):
    table = Table(scene, wait_for=1)
    table.tick(10)
    table.host._packed_state = lambda: spoil(bytes(table.host.simulation.snapshot()))
    guest = table.join()
    before = guest.simulation.hash()
    table.until(lambda: guest in table.errors)
    assert table.errors[guest].code in ("E_NET_IO", "E_SNAPSHOT_FILE", "E_SNAPSHOT_MISMATCH")
    assert guest.simulation.hash() == before and table.host not in table.errors


def test_a_snapshot_that_unpacks_past_the_limit_is_refused(scene, monkeypatch):
    monkeypatch.setattr(net.messages, "_MOST_UNPACKED_BYTES", 1 << 20)
    table = Table(scene, wait_for=1)
    table.host._packed_state = lambda: container.deflated(bytes(8 << 20))
    table.tick(10)
    guest = table.join()
    table.until(lambda: guest in table.errors)
    assert "its snapshot cannot be unpacked" in table.errors[guest].message


def test_a_host_s_words_cannot_steer_the_terminal(table):
    said_by(table, table.host).send(Kind.BYE, wire.as_json({"code": "E_MADE_UP", "message": "bye\x1b[2J"}))
    table.until(lambda: table.guest in table.errors)
    assert str(table.errors[table.guest]) == r"E_NET_IO: bye\x1b[2J"
