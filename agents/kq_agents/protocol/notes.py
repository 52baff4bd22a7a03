"""For a person at a frontend: what each option would do, and why an expected one is missing."""

from collections.abc import Sequence
from typing import Any

from kq_agents.protocol.messages import Note, Option, Unavailable
from kq_agents.protocol.options import action_numbers, living
from kq_env.arena.actions import MOVE
from kq_env.arena.board import edge, marked
from kq_env.arena.grid import BURNING, DANGER, HAZARD, HAZARDOUS, NOXIOUS, beside, square_at
from kq_env.arena.state import World
from kq_env.interchange.scene import at
from kq_env.rulesets.base import AnyRuleset


def note_on(ruleset: AnyRuleset, view: World, option: Option, names: Sequence[str]) -> Note:
    """The ruleset's preview, with the warnings that hold in any ruleset. `names` has one for each seat."""
    me, action = option["seat"], action_numbers(ruleset)[option["action"]]
    preview = ruleset.preview(view, me, action)
    moving = ruleset.actions.verbs[action] == MOVE
    path = [square_at(*each) for each in option["path"]] if moving else preview.path
    caught = [names[seat] for seat in living(view) if preview.harmful and view.fighters[seat].square in preview.area]
    warnings = [preview.warning, *_perils(ruleset, view, view.fighters[me].square, path)]
    if caught:
        warnings.append(f"It {'covers' if preview.fuse else 'would hit'} your own {', '.join(caught)}.")
    usual = " ".join(filter(None, [option["verb"], option.get("detail") if "square" not in option else ""]))
    note: Any = preview._asdict() | {
        "label": preview.label or usual.replace("_", " ").capitalize(),
        "warning": " ".join(filter(None, warnings)),
        "path": [at(square) for square in preview.path],
        "area": [at(square) for square in preview.area],
    }
    return {key: value for key, value in note.items() if value}  # type: ignore[return-value]


def _perils(ruleset: AnyRuleset, view: World, origin: int, path: Sequence[int]) -> list[str]:
    if not path:
        return []
    perils, end = [], path[-1]
    for here, there in zip([origin, *path], path, strict=False):
        if any(beside(here, side) == there and edge(view, here, side) == HAZARDOUS for side in range(4)):
            perils.append("It crosses a dangerous edge.")
        if marked(view, there, HAZARD):
            floor = view.squares[there].floor
            perils.append(f"It enters a hazard{f': {ruleset.floors[floor]}' if floor else ''}.")
    ends = {
        "It ends in the fire.": marked(view, end, BURNING),
        "It ends in gas.": marked(view, end, NOXIOUS),
        "It ends on something about to explode.": view.squares[end].contents & DANGER,
    }
    return [*dict.fromkeys(perils), *(words for words, holds in ends.items() if holds)]


def unavailable_to(ruleset: AnyRuleset, view: World) -> list[Unavailable]:
    return [
        {"seat": me, "label": label, "reason": reason}
        for me in living(view)
        for label, reason in ruleset.why_not(view, me).items()
    ]
