import pytest

from referee_web.server import serving_console

_used = set()


@pytest.fixture
async def console(service):
    """The console's URL. No earlier test had it, so the tabs' shared profile has nothing stored for it."""
    while True:
        async with serving_console(service.organiser.connection, "127.0.0.1", 0) as url:
            if url not in _used:
                _used.add(url)
                yield url
                return
