import pytest


@pytest.fixture(params=range(4), ids="seat {}".format)
def seat(request):
    """Where the cheat sits."""
    return request.param


@pytest.fixture(params=["as host", "as guest"])
def host(request, seat):
    return seat if request.param == "as host" else (seat + 1) % 4
