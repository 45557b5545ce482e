import os
import tempfile

import pytest
from hypothesis import settings

from callbacks.server.supply import Cache, Supply
from callbacks.server.uploads import Uploads
from tests.visitor import Visitor

# Importing the app makes its upload folder, which must not be the user's own.
_UPLOADS = tempfile.TemporaryDirectory()
os.environ["SMOOTHSCOPE_UPLOADS"] = _UPLOADS.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_supply(tmp_path_factory):
    return Supply(Uploads(tmp_path_factory.mktemp("uploads")), Cache())


@pytest.fixture
def visitor(shared_supply):
    return Visitor(shared_supply)
