"""Opens a page from disk, with the network off."""

import pytest

LOCAL = ("blob:", "data:")

serverless = pytest.mark.asyncio(loop_scope="session")


async def from_disk(people, path, fragment="", **settings):
    """Open a file. Any request but the one for the file itself counts as a mishap."""
    page = await people.arrive(offline=True, **settings)

    def note(request):
        if request.url.partition("#")[0] != path.as_uri() and request.url[:5] not in LOCAL:
            people.mishaps.append(f"{path.name} asked for {request.url}")

    page.on("request", note)
    await page.goto(path.as_uri() + fragment)
    return page
