"""A packet is its kind, its content and a tag, which is BLAKE2s under a key.

A guest knocks with a random nonce, gets a cookie, and answers with both. Only then does the host keep anything for it.
Each direction of their traffic then has a key of its own, made from the shared key and the nonce.
"""

import hashlib
import secrets
from collections.abc import Hashable

from sparklight.errors import SparklightError

KNOCK, COOKIE, ANSWER, DATA = b"\xa1", b"\xa2", b"\xa3", b"\xa4"
MOST_BYTES = 1200  # It fits any path that can carry IPv6.
NONCE_BYTES = 16
_TAG_BYTES = 12
_GREETING_BYTES = 1 + 2 * NONCE_BYTES + _TAG_BYTES  # The same for all three, so a host cannot amplify a flood.
_PROTOCOL = b"sparklight-net 1"
_ROUNDS = 100_000  # People choose keys that can be guessed, so a guess is made dear.


def master_key(key: str | bytes | None) -> bytes:
    if key is None:
        return _PROTOCOL
    if not isinstance(key, str | bytes) or not key:
        raise SparklightError("E_BAD_VALUE", "a key is a string or bytes, and not empty")
    secret = key.encode(errors="surrogatepass") if isinstance(key, str) else key
    return hashlib.pbkdf2_hmac("sha256", secret, _PROTOCOL, _ROUNDS)


def traffic_key(master: bytes, nonce: bytes, is_from_host: bool) -> bytes:
    return hashlib.blake2s(nonce, key=master, person=b"host" if is_from_host else b"guest").digest()


def sealed(key: bytes, content: bytes) -> bytes:
    return content + hashlib.blake2s(content, key=key, digest_size=_TAG_BYTES).digest()


def opened(key: bytes, packet: bytes) -> bytes | None:
    """What follows its kind, unless it was made with another key or changed on its way."""
    content = packet[:-_TAG_BYTES]
    return content[1:] if secrets.compare_digest(sealed(key, content), packet) else None


def fault_of(packet: bytes) -> str | None:
    """What is wrong with it that shows without a key."""
    if len(packet) > MOST_BYTES:
        return "oversized"
    if packet[:1] == DATA:
        return None if len(packet) > 1 + _TAG_BYTES else "malformed"
    return None if packet[:1] in (KNOCK, COOKIE, ANSWER) and len(packet) == _GREETING_BYTES else "malformed"


def new_nonce() -> bytes:
    return secrets.token_bytes(NONCE_BYTES)


class Cookies:
    """A cookie shows that its bearer hears at its address, and that it asked since the last connection ended."""

    def __init__(self) -> None:
        self.expire()

    def expire(self) -> None:
        self._secret = new_nonce()

    def of(self, address: Hashable, nonce: bytes) -> bytes:
        return hashlib.blake2s(nonce + repr(address).encode(), key=self._secret, digest_size=NONCE_BYTES).digest()

    def is_valid(self, address: Hashable, nonce: bytes, cookie: bytes) -> bool:
        return secrets.compare_digest(self.of(address, nonce), cookie)
