"""Waking a core takes longer than a step does, so each end of a connection stays awake a moment for the other."""

import os
import socket
from collections.abc import Callable
from select import select
from time import perf_counter, sleep

_WAKEFUL_SECONDS = 0.0005
_MOST_DESCRIPTORS = 1024  # `select` takes none past this.
_give_way: Callable[[], None] = getattr(os, "sched_yield", lambda: sleep(0))  # The other may be on this core.


def is_ready_soon(connection: socket.socket) -> bool:
    """Whether there is something to read within that moment."""
    deadline = perf_counter() + _WAKEFUL_SECONDS
    while perf_counter() < deadline and connection.fileno() < _MOST_DESCRIPTORS:
        if select([connection], [], [], 0)[0]:
            return True
        _give_way()
    return False
