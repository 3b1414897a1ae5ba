import pytest

from tests.released.judges import serving
from tests.released.recording import FOLDER, Recording

_RELEASES = sorted(path.parent.name for path in FOLDER.glob("*/redis.json.xz"))


@pytest.fixture(scope="session", params=_RELEASES)
def release(request):
    return Recording(FOLDER / request.param)


@pytest.fixture(scope="module")
def fresh(release, tmp_path_factory):
    """Today's service with nothing stored, on a config that has every key of the release."""
    folder, config = tmp_path_factory.mktemp("fresh"), release.config_with_every_key()
    with serving(folder, config) as service:
        yield service
