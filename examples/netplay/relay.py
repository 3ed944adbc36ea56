"""A bad network between one guest and a host on this machine. The guest joins the port that this prints.

python examples/netplay/relay.py 7777 --latency-ms 80 --loss 0.2
"""

import argparse
import heapq
import json
import select
import socket
import time
from contextlib import suppress
from random import Random

LOOPBACK = "127.0.0.1"


def relay(door: socket.socket, host: tuple[str, int], latency: float, jitter: float, loss: float) -> None:
    dice, guest = Random(), None
    under_way: list[tuple[float, bytes, tuple[str, int]]] = []
    while True:
        wait = max(under_way[0][0] - time.monotonic(), 0) if under_way else None
        if select.select([door], [], [], wait)[0]:
            with suppress(ConnectionError):  # Windows tells here that an earlier packet found no listener.
                packet, sender = door.recvfrom(2048)
                guest = guest if sender == host else sender
                if guest and dice.random() >= loss:
                    due = time.monotonic() + latency + dice.uniform(-jitter, jitter)
                    heapq.heappush(under_way, (due, packet, guest if sender == host else host))
        while under_way and under_way[0][0] <= time.monotonic():
            door.sendto(*heapq.heappop(under_way)[1:])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("port", type=int, help="the host's")
    parser.add_argument("--latency-ms", type=float, default=50, help="one way")
    parser.add_argument("--jitter-ms", type=float, default=20)
    parser.add_argument("--loss", type=float, default=0.2)
    flags = parser.parse_args()
    with socket.socket(type=socket.SOCK_DGRAM) as door, suppress(KeyboardInterrupt):
        door.bind((LOOPBACK, 0))
        print(json.dumps({"port": door.getsockname()[1]}), flush=True)
        relay(door, (LOOPBACK, flags.port), flags.latency_ms / 1000, flags.jitter_ms / 1000, flags.loss)


if __name__ == "__main__":
    main()
