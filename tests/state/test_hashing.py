import os
import random
import subprocess
import sys

import pytest
import xxhash

from sparklight import simd
from sparklight._state.hashing import hash_bytes

DATA = random.Random(1).randbytes(20_000)


@pytest.mark.parametrize("seed", [0, 1, 2**63 + 12345])
def test_the_hash_is_xxh3_at_every_length(seed):
    for size in [*range(1100), 2047, 2048, 2049, 4096, 20_000]:
        assert hash_bytes(DATA[:size], seed) == xxhash.xxh3_64_intdigest(DATA[:size], seed), size


@pytest.mark.parametrize("path", simd.AVAILABLE)
def test_every_simd_path_gives_xxh3(path):
    program = "import sys, sparklight._state.hashing as h; print(h.hash_bytes(sys.stdin.buffer.read()))"
    environment = os.environ | {"SPARKLIGHT_SIMD": path}
    done = subprocess.run([sys.executable, "-c", program], input=DATA, env=environment, capture_output=True, check=True)
    assert int(done.stdout) == xxhash.xxh3_64_intdigest(DATA)
