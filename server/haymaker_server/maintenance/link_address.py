"""Notices when the address with which players' links start has changed since the last run."""

from contextlib import suppress

from haymaker_server.stores.contract import Store, StoreFull

__all__ = ["LINK_ADDRESS", "record_link_address"]

LINK_ADDRESS = "link_address"


async def record_link_address(store: Store, address: str) -> str | None:
    """Store the address, and return the one before it if fights may have links that use that."""
    before = await store.settings.get(LINK_ADDRESS)
    if before == address.encode():
        return None
    with suppress(StoreFull):
        await store.settings.put(LINK_ADDRESS, address.encode())
    has_fights = await anext(store.logs.fights(), None) is not None
    return before.decode() if before and has_fights else None
