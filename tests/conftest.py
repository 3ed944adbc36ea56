import signal

import pytest
import virtual_screen

# A shell's background job starts with Ctrl-C ignored, and the tests of Ctrl-C would then wait for ever.
if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(params=[1, 64], ids=["metres", "pixels"])
def unit(request):
    return request.param


@pytest.fixture(scope="module")
def display():
    with virtual_screen.started() as name:
        yield name
