from contextlib import ExitStack

import pytest

from tests.support.internet import Internet


@pytest.fixture
def internet(tmp_path):
    with ExitStack() as stack:
        yield Internet(stack, tmp_path)
