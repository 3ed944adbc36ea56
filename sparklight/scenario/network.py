"""A scenario's `network` key."""

from typing import Annotated

from msgspec import Meta

from sparklight.scenario.fields import Count, Model

_Frames = Annotated[int, Meta(ge=0, le=120)]
_Milliseconds = Annotated[float, Meta(ge=0, le=10_000)]
_Chance = Annotated[float, Meta(ge=0, le=1)]


class Outage(Model):
    """Every packet is lost for a while."""

    frame: Annotated[Count, Meta(description="It begins once so many frames have run.")]
    ms: Annotated[float, Meta(ge=0, le=60_000)]


class Network(Model):
    """Plays the scenario on clients that predict and roll back, over a simulated link."""

    clients: Annotated[int, Meta(ge=2, le=8, description="Each is one player.")] = 2
    spectators: Annotated[int, Meta(ge=0, le=8)] = 0
    latency_ms: Annotated[_Milliseconds, Meta(description="One way.")] = 0
    jitter_ms: Annotated[_Milliseconds, Meta(description="A packet takes up to this much more, or less.")] = 0
    loss: Annotated[float, Meta(ge=0, lt=1, description="The chance that a packet is lost.")] = 0
    duplication: Annotated[_Chance, Meta(description="The chance that it comes twice.")] = 0
    reordering: Annotated[_Chance, Meta(description="The chance that it comes after later ones.")] = 0
    outages: tuple[Outage, ...] = ()
    input_delay: Annotated[_Frames, Meta(description="An input applies so many frames after its step.")] = 0
    max_rollback: Annotated[_Frames, Meta(description="A client that has predicted so many frames stalls.")] = 12
    seed: Annotated[Count | None, Meta(description="Of the link. By default, the scenario's.")] = None
