import asyncio
import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from referee_store.embedded.installing import find_redis_server
from tests.support import warm_command
from tests.support.browser import HALL, browser, chromium, visit  # noqa: F401
from tests.support.packages import example_server, install, whist, with_example  # noqa: F401
from tests.support.processes import ServerProcess
from tests.support.service import running_service

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_collection_finish():
    """Otherwise the collector walks every module and test again and again."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)


@pytest.fixture(scope="session", autouse=True)
def _private_home(tmp_path_factory):
    """No test reads or writes the user's own referee. The cache, with its Redis program, is shared."""
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("REFEREE_") and name != "REFEREE_REDIS_SERVER":
                patch.delenv(name)
        # Whatever the developer's locale, the command speaks English.
        patch.setenv("LANGUAGE", "en")
        # A locale that isn't installed makes shells warn, and Redis exit.
        for name in [name for name in os.environ if name.startswith("LC_")]:
            patch.delenv(name)
        patch.setenv("LANG", "C.UTF-8")
        # The tests' own clients go straight to this machine. npm may still need the developer's proxy.
        direct = ",".join(filter(None, [f"localhost,127.0.0.1,::1,{HALL}", os.environ.get("no_proxy")]))
        for name in ("no_proxy", "NO_PROXY", "no_grpc_proxy"):
            patch.setenv(name, direct)
        for name in ("XDG_DATA_HOME", "XDG_STATE_HOME"):
            patch.setenv(name, str(tmp_path_factory.mktemp("home")))
        warm_command.keep_warm({})
        yield


@pytest.fixture(scope="session")
def redis_program():
    loop = asyncio.new_event_loop()
    try:
        return loop.run_until_complete(find_redis_server(print))
    finally:
        loop.close()


@pytest.fixture
async def service(redis_program, tmp_path):
    """A referee in this process, on a Redis of its own, whose clock moves only when the test says so."""
    async with running_service(redis_program, tmp_path) as running:
        yield running


@pytest.fixture(scope="session")
def server(redis_program, tmp_path_factory):
    """`referee serve` as a process, shared by the tests that don't harm it."""
    with ServerProcess(tmp_path_factory.mktemp("server")) as process:
        yield process
