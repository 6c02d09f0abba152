"""Where faces come from: a committed hash chain, witnesses' secrets, and an unbiased reading."""

import hmac
import struct
from collections.abc import Iterable, Iterator
from hashlib import sha256
from itertools import count

SECRET_BYTES = 32
CHAIN_LENGTH = 1024
_WORDS = 2**32
_STRIDE = 32
_BLOCK = struct.Struct(">8I")


def commitment(secret: bytes) -> bytes:
    """Return the hash that a link or a secret is checked against."""
    return sha256(secret).digest()


def seed(link: bytes, secrets: Iterable[bytes]) -> bytes:
    return sha256(b"haymaker/draw/1" + link + b"".join(secrets)).digest()


class Draw:
    """The faces that one seed gives, in order."""

    def __init__(self, link: bytes, secrets: Iterable[bytes] = ()) -> None:
        self.seed = seed(link, secrets)
        self.words_read = 0
        self._words = _words(self.seed)

    def faces(self, sides: int, dice: int) -> tuple[int, ...]:
        fair_below = _WORDS - _WORDS % sides
        faces: list[int] = []
        while len(faces) < dice:
            word = next(self._words)
            self.words_read += 1
            if word < fair_below:
                faces.append(word % sides + 1)
        return tuple(faces)


def _words(from_seed: bytes) -> Iterator[int]:
    for block in count():
        yield from _BLOCK.unpack(sha256(from_seed + block.to_bytes(4, "big")).digest())


class SecretChain:
    """The server's side of an anchor. Link 0 is the anchor, and each link hashes to the last.

    The whole chain follows from the fight's secret key and the anchor's public nonce, so any
    node can serve it. Only every 32nd link stays in memory, with the run now being dealt.
    """

    def __init__(self, key: bytes, nonce: bytes, length: int) -> None:
        self.nonce = nonce
        self._length = length
        tip = hmac.digest(key, b"haymaker/chain/1" + nonce, "sha256")
        self._posts = b"".join(_hashed(tip, length + 1)[::_STRIDE])
        self._run = (-1, b"")

    def link(self, number: int) -> bytes:
        if not 0 <= number <= self._length:
            raise IndexError("the chain is used up")
        post, offset = divmod(self._length - number, _STRIDE)
        if self._run[0] != post:
            self._run = (post, b"".join(_hashed(_nth(self._posts, post), _STRIDE)))
        return _nth(self._run[1], offset)


def _hashed(first: bytes, length: int) -> list[bytes]:
    links = [first]
    for _ in range(length - 1):
        links.append(sha256(links[-1]).digest())
    return links


def _nth(joined: bytes, index: int) -> bytes:
    return joined[index * SECRET_BYTES : (index + 1) * SECRET_BYTES]
