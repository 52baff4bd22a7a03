"""Positions for Quest."""

from support.dice import odds
from support.position import Position, hallway


def fighter(name, kind="knight", *learned):
    return {"name": name, "kind": kind, "learned": learned}


def melee(drawing, *teams, **keys):
    """Fighters act in the order given."""
    position = Position(drawing if "+" in drawing else hallway(drawing), *teams, ruleset="quest", **keys)
    for seat, name in enumerate(position.names):
        position[name].initiative = len(position.names) - seat
    position.refresh()
    return position


def duel(ann="knight", bob="knight", squares=".12...", learned=(), **keys):
    return melee(squares, [fighter("Ann", ann, *learned)], [fighter("Bob", bob)], **keys)


def chances(position, deed, result):
    """The odds of each `result()` after `deed()`, over every fall of the dice."""
    restore = position.save()

    def experiment():
        restore()
        deed()
        return result()

    return odds(experiment)
