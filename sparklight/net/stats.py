"""What a peer has been through."""

from dataclasses import dataclass, field

FAULTS = ("malformed", "oversized", "replayed", "foreign")


@dataclass
class Stats:
    """`stalls` are ticks that a player spent at the end of the window, and `waits` those given up to a slower peer."""

    rollbacks: int = 0
    deepest_rollback: int = 0
    resimulated_frames: int = 0
    stalls: int = 0
    waits: int = 0
    desyncs: int = 0
    bytes_sent: int = 0
    bytes_received: int = 0
    packets_sent: int = 0
    dropped: dict[str, int] = field(default_factory=lambda: dict.fromkeys(FAULTS, 0))
