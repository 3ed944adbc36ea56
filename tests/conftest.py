import pytest
import virtual_screen


@pytest.fixture(params=[1, 64], ids=["metres", "pixels"])
def unit(request):
    return request.param


@pytest.fixture(scope="module")
def display():
    with virtual_screen.started() as name:
        yield name
