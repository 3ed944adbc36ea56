"""A match over a simulated link, in which some packets or messages are replaced, and then signed with the right key.

An input is JSON: whether a guest goes astray, and for each layer the bytes to send in place of its nth item.
"""

import json
import zlib
from contextlib import suppress
from functools import cached_property
from random import Random
from typing import Any, cast
from unittest import mock

import sparklight as sl
from fuzzers.mutations import INTEGERS, changed_bytes, how_many
from fuzzers.reader import Reader, may_be_refused, put_to_work
from fuzzers.scenarios import SCENE
from fuzzers.stored import changed_json, changed_state
from sparklight import net
from sparklight.net import packets, wire
from sparklight.net.link import Plug
from sparklight.net.stream import Outgoing
from sparklight.storage.container import deflated, inflated

Traffic = dict[str, list[bytes]]
TICKS = 70


class Packets(Reader):
    file_name = "fuzzed.packets.json"

    @cached_property
    def honest(self) -> list[Traffic]:
        return [self._play({"astray": astray, "packets": {}, "messages": {}})[0] for astray in (False, True)]

    def make(self, dice: Random) -> bytes:
        plan: dict[str, Any] = {"astray": dice.random() < 0.5, "packets": {}, "messages": {}}
        for _ in range(how_many(dice)):
            layer = dice.choice(("packets", "messages", "messages"))
            sent = self.honest[plan["astray"]][layer]
            kind = dice.choice(sorted({each[0] for each in sent}))  # So that the rare kinds get their share.
            source = dice.choice([index for index, each in enumerate(sent) if each[0] == kind])
            target = source if dice.random() < 0.8 else dice.randrange(len(sent))
            plan[layer][target] = _changed(dice, sent[source]).hex()
        return json.dumps(plan).encode()

    def use(self) -> None:
        _, peers, errors = self._play(json.loads(self.file.read_bytes()))
        for peer in peers:
            assert isinstance(peer.simulation, sl.World)
            put_to_work(peer.simulation)
        for error in errors:
            raise error

    def _play(self, plan: Any) -> tuple[Traffic, list[net.Session], list[sl.SparklightError]]:
        traffic: Traffic = {"packets": [], "messages": []}
        keys, errors = [packets.master_key(None)], []
        send, add, traffic_key = Plug.send, Outgoing.add, packets.traffic_key

        def passed_on(layer: str, data: bytes) -> bytes:
            traffic[layer].append(data)
            return bytes.fromhex(plan[layer].get(str(len(traffic[layer]) - 1), data.hex()))

        def signing_again(plug: Plug, packet: bytes, to: Any) -> None:
            key, content = next((key, found) for key in keys if (found := packets.opened(key, packet)) is not None)
            send(plug, packets.sealed(key, passed_on("packets", packet[:1] + content)), to)

        def noting(*arguments: Any) -> bytes:
            keys.append(traffic_key(*arguments))
            return keys[-1]

        with (
            mock.patch.object(Plug, "send", signing_again),
            mock.patch.object(Outgoing, "add", lambda stream, message: add(stream, passed_on("messages", message))),
            mock.patch.object(packets, "traffic_key", noting),
        ):
            link = net.Link(latency_ms=20)
            peers: list[net.Session] = [net.host(sl.World(SCENE), link=link, recover=True, out=self.folder / "out")]
            for tick in range(TICKS):
                if tick in (0, 25):
                    joining: dict[str, Any] = {"link": link, "spectator": tick > 0, "out": self.folder / "out"}
                    peers.append(net.join(sl.World(SCENE), peers[0].address, **joining))
                if tick >= 20 and plan["astray"]:
                    cast(sl.World, peers[1].simulation).set("/resources/astray", True)
                link.advance(1 / 60)
                for peer in peers:
                    with may_be_refused():
                        try:
                            peer.tick(_drive)
                        except sl.SparklightError as error:
                            errors.append(error)
                            raise
            for peer in peers[::-1]:
                peer.close()
        return traffic, peers, errors


def _drive(session: net.Session) -> None:
    if session.player is not None and session.frame % 7 == 0:
        session.set_action("x", session.frame / 21)


def _changed(dice: Random, data: bytes) -> bytes:
    """Goes into the JSON or the state that a message holds, if it can."""
    if dice.random() < 0.7:
        with suppress(ValueError, wire.Malformed):
            return data[:1] + wire.sized(changed_json(dice, wire.Reader(data, 1).sized()))
        if len(data) > 1000 and (at := data.find(deflated(b"")[:2])) > 0:
            with suppress(ValueError, zlib.error):  # A packet holds only a piece of one.
                return data[:at] + deflated(changed_state(dice, inflated(data[at:])))
    if dice.random() < 0.4:
        at = dice.randrange(1, min(len(data), 20) + 1)
        return data[:at] + wire.number(abs(dice.choice(INTEGERS))) + data[at + 1 :]
    return changed_bytes(dice, data)
