"""What `pytest_sparklight.py` loads once it is needed."""

import os
from pathlib import Path

import pytest


def output_folder(config: pytest.Config) -> Path:
    return Path(os.path.normpath(config.invocation_params.dir / config.getoption("sparklight_out")))


def with_its_own_flag(message: str) -> str:
    return message.replace("--update-goldens or update=True", "--sparklight-update-goldens")


def end_incomplete(config: pytest.Config, reason: str) -> None:
    if config.getoption("sparklight_require_complete"):
        pytest.fail(f"{reason}, which --sparklight-require-complete forbids", pytrace=False)
    pytest.skip(reason)
