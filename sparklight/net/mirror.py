"""Records a match. A second world plays only the confirmed frames, so the replay has no rollbacks in it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from sparklight.errors import SparklightError
from sparklight.net.inputs import applier
from sparklight.net.timeline import Timeline
from sparklight.storage import record
from sparklight.world import World


@contextmanager
def record_confirmed(timeline: Timeline, path: str | os.PathLike[str]) -> Iterator[None]:
    if not isinstance(timeline.simulation, World):
        raise SparklightError("E_BAD_VALUE", "only a World's match can be recorded")
    mirror = timeline.simulation.clone()
    apply = applier(mirror)

    def jump() -> None:
        if int(mirror.hash(), 16) != timeline.hash_at(timeline.confirmed):
            mirror.restore(timeline.snapshot_at(timeline.confirmed))

    def follow(confirmed: int) -> None:
        for entry in timeline.inputs.at(confirmed - 1):
            apply(entry)
        mirror.step()

    jump()
    with record(mirror, path):
        timeline.on_confirm.append(follow)
        timeline.on_jump.append(jump)
        yield
