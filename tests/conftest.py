import logging
import os
import tempfile

import pytest
from hypothesis import settings

from callbacks.server.cache import Cache
from callbacks.server.supply import Supply
from callbacks.server.uploads import Uploads
from tests.visitor import Visitor

# An app that a test serves must not use the user's own upload folder.
_UPLOADS = tempfile.TemporaryDirectory()
os.environ["SMOOTHSCOPE_UPLOADS"] = _UPLOADS.name

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


class _Reraise(logging.Handler):
    """The page turns a fault into a polite message, which must not let a test pass."""

    def emit(self, record):
        raise AssertionError(record.getMessage()) from record.exc_info[1]


logging.getLogger("smoothscope").addHandler(_Reraise(logging.ERROR))


@pytest.fixture(scope="session")
def shared_supply(tmp_path_factory):
    return Supply(Uploads(tmp_path_factory.mktemp("uploads")), Cache())


@pytest.fixture
def visitor(shared_supply):
    return Visitor(shared_supply)
