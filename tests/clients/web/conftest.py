import pytest

from referee_web.server import serving_console


@pytest.fixture
async def console(service):
    """The console's URL."""
    async with serving_console(service.organiser.connection, "127.0.0.1", 0) as url:
        yield url
