"""Every rule in docs/rules is named in the code that plays it, and has a test."""

import ast
import re
from collections import Counter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
RULESETS = ["killquest", "killsplosion", "vgq", "sskiller", "quest"]
ID = r"[A-Z]{2,}-H?\d+"


def read(path):
    return path.read_text(encoding="utf-8")


def listed(text):
    """The IDs that open a row of a table."""
    return re.findall(rf"^\| ({ID}) \|", text, re.MULTILINE)


def documented(ruleset):
    pages = (page for page in (ROOT / "docs" / "rules").glob("*.md") if page.stem.split("-")[0] == ruleset)
    return [rule for page in pages for rule in listed(read(page))]


def covered_by(source):
    """The IDs in `covers(...)` among the decorators of tests."""
    tests = (
        node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test_")
    )
    calls = (
        node for test in tests for each in test.decorator_list for node in ast.walk(each) if isinstance(node, ast.Call)
    )
    return {
        ast.literal_eval(rule)
        for call in calls
        if ast.unparse(call.func).split(".")[-1] == "covers"
        for rule in call.args
    }


@pytest.fixture(scope="module")
def covered():
    return {rule for file in (ROOT / "tests").rglob("test_*.py") for rule in covered_by(read(file))}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_rule_is_listed_once(ruleset):
    assert set(Counter(documented(ruleset)).values()) == {1}


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_rule_has_a_test(ruleset, covered):
    assert sorted(set(documented(ruleset)) - covered) == []


@pytest.mark.parametrize("ruleset", RULESETS)
def test_every_rule_is_named_in_the_code(ruleset):
    files = [*(ROOT / "kq_env" / "rulesets" / ruleset).rglob("*.py"), *(ROOT / "kq_env" / "arena").glob("*.py")]
    named = {rule for file in files for rule in re.findall(rf"\b{ID}\b", read(file))}
    assert sorted(set(documented(ruleset)) - named) == []


def test_no_test_claims_a_rule_that_the_docs_lack(covered):
    assert sorted(covered - {rule for ruleset in RULESETS for rule in documented(ruleset)}) == []


def test_every_rules_page_is_checked():
    assert {page.stem.split("-")[0] for page in (ROOT / "docs" / "rules").glob("*.md")} == set(RULESETS)


def test_only_a_mark_on_a_test_counts():
    source = (
        '# covers("AB-1")\n@covers("AB-2")\ndef helper(): ...\n@pytest.mark.covers("AB-3", "AB-H4")\ndef test_it(): ...'
    )
    assert covered_by(source) == {"AB-3", "AB-H4"}
    assert listed("| AB-1 | see AB-2 |\n| see | AB-3 |") == ["AB-1"]
