"""The pages that list what the code defines stay true to it."""

import re
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from sparklight.cli.run import command
from sparklight.errors import CODES
from sparklight.scenario import report
from sparklight.scenario.assertions import AnyAssertion
from sparklight.scenario.requests import STEP_TYPES
from sparklight.world.simulation import OPTIONAL_MEMBERS

DOCS = Path(__file__).parents[2] / "docs"
SCENARIOS = (DOCS / "scenarios.md").read_text("utf-8")


def test_the_table_of_error_codes_is_the_registry():
    rows = re.findall(r"^\| `(E_\w+)` \| (.+?) \|$", (DOCS / "errors.md").read_text("utf-8"), re.MULTILINE)
    assert dict(rows) == CODES


@pytest.mark.parametrize("model", [*STEP_TYPES, *get_args(AnyAssertion)], ids=lambda model: model.__name__)
def test_each_step_and_assertion_has_a_row_with_its_fields(model):
    fields = re.search(rf"^\| `{model.__struct_config__.tag}` \|(.*?)\|", SCENARIOS, re.MULTILINE)[1]
    assert set(re.findall(r"`(\w+)`", re.sub(r"\(.*?\)", "", fields))) == set(model.__struct_fields__)


def test_each_flag_report_field_and_optional_member_is_described():
    records = [each for each in vars(report).values() if isinstance(each, type) and issubclass(each, msgspec.Struct)]
    words = [name for record in records for name in record.__struct_fields__]
    words += [flag for option in command.params for flag in option.opts if flag.startswith("--")]
    assert [word for word in words if not re.search(rf"`{re.escape(word)}[` ]", SCENARIOS)] == []
    protocol = (DOCS / "other-engines.md").read_text("utf-8")
    assert [member for member in OPTIONAL_MEMBERS.values() if f"`{member}`" not in protocol] == []
