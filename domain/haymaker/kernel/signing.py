"""Signs and verifies heads, by which a server attests what a fight's log held."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from haymaker.kernel.records import Head

_PRIME = 2**255 - 19
_ORDER_8 = 0x7A03AC9277FDC74EC6CC392CFA53202A0F67100D760B3CBA4FD84D3D706A17C7
_SMALL_ORDER = (0, 1, _PRIME - 1, _ORDER_8, _PRIME - _ORDER_8)
"""The y coordinates of the keys of small order, for which anyone can sign."""


class Signer:
    def __init__(self, private_key: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(private_key)
        self.key = self._private.public_key().public_bytes_raw()

    def sign(self, fight: str, head: Head) -> bytes:
        return self._private.sign(statement(fight, head))


def statement(fight: str, head: Head) -> bytes:
    return b"haymaker/fight/1" + head.seq.to_bytes(8, "big") + head.hash + fight.encode()


def signature_holds(key: bytes, signature: bytes, fight: str, head: Head) -> bool:
    """Verify without the cofactor, and refuse a key that is of small order or not canonical."""
    y = int.from_bytes(key, "little") & (2**255 - 1)
    if y >= _PRIME or y in _SMALL_ORDER:
        return False
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, statement(fight, head))
    except (InvalidSignature, ValueError, OverflowError):
        return False
    return True
