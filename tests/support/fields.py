"""Every observation field, from the comment on its declaration. To write the page: python tests/support/fields.py"""

import inspect
import re
from pathlib import Path

from kq_env.arena import layout
from kq_env.rulesets import get_ruleset

PAGE = Path(__file__).parents[2] / "docs" / "observation-fields.md"
RULESETS = ("killquest", "killsplosion", "vgq", "sskiller", "quest")
OPENING = """\
# Observation fields

This page defines each number in the [`observation` vector](observations.md). `python tests/support/fields.py` writes it
from the fields' declarations. `kq list fields RULESET` gives their indices.

`N` is a slot's number, from 0. "It" is the fighter that the field describes, and "I" is the observing fighter. `dx` is
negative to the west, and `dy` to the north. A value beyond its bounds is clipped. The [glossary](glossary.md) has the
game's words."""


def meaning(record, name):
    """The comment after a field, in the nearest class that gives one: a subclass may redeclare a group without it."""
    for owner in record.__mro__:
        if name in vars(owner) and (found := re.search(rf"^    {name}: .*?  # (.+)$", inspect.getsource(owner), re.M)):
            return found[1]
    raise LookupError(f"{record.__module__}.{record.__name__}.{name} needs a trailing comment that defines it")


def rows(record, prefix=""):
    for name, field in record.fields.items():
        path, says = prefix + name + (".N" if field.count else ""), meaning(record, name)
        says = says[0].upper() + says[1:]
        if field.record is None:
            yield f"| `{path}` | {field.low} to {field.high} | {says} |"
        else:
            notes = " ".join((field.record.__doc__ or "").split())
            yield f"| **`{path}`** | {f'{field.count} slots' if field.count else ''} | {f'{says}. {notes}'.strip()} |"
            yield from rows(field.record, f"{path}.")


def table(lines):
    return "\n".join(["| Field | Bounds | Meaning |", "|---|---|---|", *lines])


def page():
    shared = list(rows(layout.Observation))
    sections = [OPENING, "## Every ruleset", table(shared)]
    for ruleset in map(get_ruleset, RULESETS):
        sections += [
            f"## {ruleset.title}",
            f"[{ruleset.title}](rules/{ruleset.name}.md) has {len(ruleset.fields)} fields and "
            f"{len(ruleset.actions)} actions. It adds these to the fields of every ruleset.",
            table(row for row in rows(ruleset.observation) if row not in shared),
        ]
    return "\n\n".join(sections) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
