import functools

import pytest
from structlog.testing import capture_logs

from tests.support.redis_servers import RedisServer
from venire._store import open_store


@pytest.fixture
def server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def opened(tmp_path):
    return functools.partial(open_store, data_dir=tmp_path)


@pytest.fixture
def logs():
    with capture_logs() as lines:
        yield lines
