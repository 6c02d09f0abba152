"""Signed heads: a server's word that a fight's log once ended just so."""

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from haymaker.kernel.records import Head


class Signer:
    def __init__(self, private_key: bytes) -> None:
        self._private = Ed25519PrivateKey.from_private_bytes(private_key)
        self.key = self._private.public_key().public_bytes_raw()

    def sign(self, fight: str, head: Head) -> bytes:
        return self._private.sign(statement(fight, head))


def statement(fight: str, head: Head) -> bytes:
    return b"haymaker/fight/1" + head.seq.to_bytes(8, "big") + head.hash + fight.encode()


def signature_holds(key: bytes, signature: bytes, fight: str, head: Head) -> bool:
    try:
        Ed25519PublicKey.from_public_bytes(key).verify(signature, statement(fight, head))
    except (InvalidSignature, ValueError, OverflowError):
        return False
    return True
