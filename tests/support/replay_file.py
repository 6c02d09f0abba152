"""Reads and rewrites the data inside an HTML replay."""

import gzip
import re
from base64 import b64decode, b64encode

import msgpack

_DATA = re.compile(rb'(?<=<script type="text/plain" id="fight">)[^<]*')


def contents(html):
    """Give the replay's data, unpacked, with the page's title."""
    title = re.search(rb"<title>(.*?)</title>", html)[1].decode()
    return msgpack.unpackb(gzip.decompress(b64decode(_DATA.search(html)[0]))) | {"title": title}


def with_contents(html, **changes):
    return _DATA.sub(b64encode(gzip.compress(msgpack.packb(contents(html) | changes))), html)
