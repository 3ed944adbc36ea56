"""Rollback netcode for any `Simulation`, over UDP or a simulated link. The design follows GGPO's and GGRS's."""

from sparklight.net.desyncs import Desync, DesyncError
from sparklight.net.hosting import Host
from sparklight.net.link import Link
from sparklight.net.local import LocalMatch
from sparklight.net.opening import host, join
from sparklight.net.session import Session
from sparklight.net.stats import Stats

__all__ = ["Desync", "DesyncError", "Host", "Link", "LocalMatch", "Session", "Stats", "host", "join"]
