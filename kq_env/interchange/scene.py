"""A moment of a game as it is drawn: the truth, or what one team knows. It can be shown without any ruleset."""

from collections.abc import Sequence
from typing import Annotated, Any, NotRequired

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, with_config
from typing_extensions import TypedDict

from kq_env.arena.grid import MAX_SIDE, NOWHERE, square_at, x_of, y_of
from kq_env.arena.sight import clear_line
from kq_env.arena.state import (
    ALIVE,
    MAX_FIGHTERS,
    ONGOING,
    STATUS_NAMES,
    TEAM_NAMES,
    UNSEEN,
    Game,
    World,
    has_bit,
    has_objective,
)
from kq_env.interchange.ending import ending_of, is_wipe_out
from kq_env.interchange.map_to_json import GameMap, map_to_json
from kq_env.interchange.narration import Happening, events_of, happenings_of
from kq_env.interchange.objective import Objective, objective_of
from kq_env.interchange.shapes import CLOSED, At, Outcome, Round, Status, Team
from kq_env.rulesets.base import AnyRuleset


@with_config(CLOSED)
class Card(TypedDict):
    """A fighter. Of an enemy out of sight, it tells how things stood when it was last seen."""

    team: Team
    status: Status
    name: NotRequired[str]
    at: NotRequired[At]
    vigour: NotRequired[Annotated[float, Field(ge=0, le=1)]]
    """The share of its life that is left."""
    caption: NotRequired[str]
    facts: NotRequired[dict[str, str]]
    """What it has now, such as ammunition and gear, by label. Never given for an enemy."""
    last_seen: NotRequired[Round]
    """Given only for a living enemy that is out of sight now."""


@with_config(CLOSED)
class Scene(TypedDict):
    round: Round
    step: str
    fire_round: Round
    """When the edge of the map catches fire; 0 if it does not."""
    objective: NotRequired[Objective]
    """Given only if the scenario has one."""
    map: NotRequired[GameMap]
    """A replay leaves it out while it is unchanged."""
    fighters: Annotated[list[Card], Field(max_length=MAX_FIGHTERS)]
    """By seat."""
    sight: NotRequired[Annotated[list[Annotated[str, Field(pattern="^[01]{1,32}$")]], Field(max_length=MAX_SIDE)]]
    """A row of digits for each row of the map: 1 where the team has a clear line. The truth has none."""
    events: list[Happening]
    """What led here from the scene before."""
    ending: NotRequired[str]
    """In words, once the game is over or the team has nobody left in it."""


def at(square: int) -> list[int]:
    return [x_of(square), y_of(square)]


def outcome_of(game: Game) -> Outcome | None:
    named: Any = None if game.outcome == ONGOING else (*TEAM_NAMES, "undecided", "draw")[game.outcome]
    return named  # type: ignore[no-any-return]


def scene_of(
    ruleset: AnyRuleset, game: Game, names: Sequence[str], team: int | None, compiled: bool = True, facts: bool = True
) -> Scene:
    """What a team knows now and perceived of the last step; with no team, the truth. `names` has one for each seat.

    A picture has no room for `facts`, so it can save the time that they take.
    """
    world = game.world if team is None else game.views[team]
    game_map = map_to_json(ruleset, world)
    game_map.get("marks", {}).pop("visited", None)  # it changes with every move, and is not drawn
    scene: Scene = {
        "round": world.round,
        "step": ruleset.steps[world.step],
        "fire_round": world.fire_round,
        "map": game_map,
        "fighters": [_card(ruleset, world, seat, name, facts) for seat, name in enumerate(names)],
        "events": happenings_of(ruleset, events_of(ruleset, game, team), names),
    }
    if has_objective(world.objective):
        scene["objective"] = objective_of(world)
    if ending := ending_of(ruleset, game, team):
        scene["ending"] = ending
    if team is not None and is_wipe_out(game):
        scene["fighters"] = [_after_defeat(card, outcome_of(game)) for card in scene["fighters"]]
    if team is not None:
        scene["sight"] = [row.tobytes().decode() for row in sight_of(ruleset, world, compiled) + ord("0")]
    return scene


def sight_of(ruleset: AnyRuleset, view: World, compiled: bool) -> NDArray[np.uint8]:
    """[y, x]: 1 where one of a team has a clear line."""
    sight = np.zeros((view.height, view.width), np.uint8)
    ruleset.kernel(write_sight, compiled).run(view.as_array(), sight)
    return sight


def write_sight(views: Sequence[World], out: Any) -> None:
    view = views[0]
    for seat in range(view.first[view.team], view.first[view.team + 1]):
        fighter = view.fighters[seat]
        for y in range(view.height if fighter.status == ALIVE else 0):
            for x in range(view.width):
                out[y, x] |= clear_line(view, fighter.square, square_at(x, y))


def _card(ruleset: AnyRuleset, world: World, seat: int, name: str, facts: bool) -> Card:
    fighter = world.fighters[seat]
    card: Any = {"team": TEAM_NAMES[fighter.team], "status": STATUS_NAMES[fighter.status]}
    if name and fighter.status != UNSEEN:
        card["name"] = name
    if fighter.square != NOWHERE:
        card["at"] = at(fighter.square)
    if fighter.status == ALIVE:
        card["vigour"] = round(min(1.0, max(0.0, ruleset.life(world, seat))), 3)
        card["caption"] = ruleset.caption(fighter)
        if world.team >= 0 and world.team != fighter.team:
            if not has_bit(world.visible, seat):
                card["last_seen"] = world.last_seen[seat]
        elif facts and (present := ruleset.facts(fighter)):
            card["facts"] = present
    return card  # type: ignore[no-any-return]


def _after_defeat(card: Card, winner: Outcome | None) -> Card:
    """The ending shows that a loser whom the team never saw fall is out of the fight, but not how or where."""
    if card["team"] == winner or card["status"] not in ("alive", "unseen"):
        return card
    gone: Card = {"team": card["team"], "status": "gone"}
    return gone | {"name": card["name"]} if "name" in card else gone
