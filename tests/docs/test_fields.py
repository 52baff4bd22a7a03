"""The page of observation fields is complete and current."""

import re

import pytest

from kq_env.arena import layout
from kq_env.native import span
from kq_env.rulesets import get_ruleset
from support import fields


class Undefined(layout.Own):
    mystery: int = span(0, 1)


def test_the_page_is_as_the_declarations_give_it():
    assert fields.PAGE.read_text(encoding="utf-8") == fields.page(), "run python tests/support/fields.py"


@pytest.mark.parametrize("name", fields.RULESETS)
def test_every_field_that_a_user_can_name_is_on_the_page(name):
    ruleset = get_ruleset(name)
    sections = dict(re.findall(r"^## (.+)\n([^#]+)", fields.PAGE.read_text(encoding="utf-8"), re.MULTILINE))
    listed = re.findall(r"^\| `(\S+)` \|", sections["Every ruleset"] + sections[ruleset.title], re.MULTILINE)
    assert sorted(listed) == sorted({re.sub(r"\.\d+", ".N", field) for field in ruleset.fields})


def test_a_field_with_no_definition_is_refused():
    with pytest.raises(LookupError, match=r"Undefined\.mystery needs a trailing comment"):
        list(fields.rows(Undefined))
