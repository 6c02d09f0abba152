"""The two WebSocket frames (RFC 6455, 5.2) that every command costs.

The websockets library handles all others. Its general parser took a tenth of a command's time.
"""

import struct

from websockets.frames import apply_mask  # type: ignore[attr-defined]

__all__ = ["WHOLE_BINARY", "framed", "lone_payload"]

_FINAL = _MASKED = 0x80
_WHOLE_TEXT, WHOLE_BINARY = _FINAL | 1, _FINAL | 2
_TWO_BYTE_LENGTH, _EIGHT_BYTE_LENGTH = 126, 127
_MASK_BYTES = 4


def framed(data: bytes | str) -> bytes:
    """A server's frames are unmasked, so one of these serves any number of sockets."""
    kind, data = (WHOLE_BINARY, data) if isinstance(data, bytes) else (_WHOLE_TEXT, data.encode())
    length = len(data)
    if length < _TWO_BYTE_LENGTH:
        return struct.pack("!BB", kind, length) + data
    if length < 2**16:
        return struct.pack("!BBH", kind, _TWO_BYTE_LENGTH, length) + data
    return struct.pack("!BBQ", kind, _EIGHT_BYTE_LENGTH, length) + data


def lone_payload(data: bytes) -> bytes | None:
    """None unless the bytes are exactly one short, final frame from a client."""
    if len(data) < 2 or not data[0] & _FINAL or not data[1] & _MASKED:
        return None
    length, mask = data[1] ^ _MASKED, 2
    if length == _TWO_BYTE_LENGTH:
        length, mask = int.from_bytes(data[2:4]), 4
    elif length == _EIGHT_BYTE_LENGTH:
        return None
    start = mask + _MASK_BYTES
    return apply_mask(data[start:], data[mask:start]) if len(data) == start + length else None
