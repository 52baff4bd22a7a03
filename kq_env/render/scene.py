"""What there is to show of a game: the whole truth, or only what one team knows."""

from typing import NamedTuple

import numpy as np

from kq_env.arena import hooks
from kq_env.arena.grid import Square, square_at, x_of, y_of
from kq_env.arena.state import ABSENT, ALIVE, DRAW, ONGOING, STATUS_NAMES, UNDECIDED, UNSEEN, Game, World, has_bit
from kq_env.interchange.narration import events_of, narrate
from kq_env.interchange.scene import sight_of
from kq_env.rulesets.base import AnyRuleset
from kq_env.scenarios import Scenario

Place = tuple[int, int]


class Figure(NamedTuple):
    team: int
    number: int  # within the team
    name: str
    status: str  # one of STATUS_NAMES, or "remembered"
    place: Place
    vigour: float
    caption: str

    @property
    def standing(self) -> bool:
        return self.status in ("alive", "remembered")


class Scene(NamedTuple):
    heading: str
    width: int
    height: int
    seats: int
    squares: dict[Place, Square]
    floors: list[str]
    fogged: set[Place]  # out of the team's sight
    figures: list[Figure]
    strikes: list[tuple[Figure, Figure]]  # who acted on whom in the last step
    story: list[str]


def scene_of(scenario: Scenario, game: Game, team: int | None, compiled: bool) -> Scene:
    world, names = game.world if team is None else game.views[team], scenario.names(game)
    places = [(x, y) for y in range(world.height) for x in range(world.width)]
    figures = {
        seat: figure_of(scenario.ruleset, world, seat, name)
        for seat, name in enumerate(names)
        if world.fighters[seat].status != ABSENT
    }
    fog = [] if team is None else np.argwhere(sight_of(scenario.ruleset, world, compiled).T == 0).tolist()
    events = events_of(scenario.ruleset, game, team)
    pairs = dict.fromkeys((event["actor"], event["target"]) for event in events)
    return Scene(
        heading=_heading(scenario, game, team),
        width=world.width,
        height=world.height,
        seats=len(names),
        squares={place: world.squares[square_at(*place)] for place in places},
        floors=list(scenario.ruleset.floors),
        fogged={(x, y) for x, y in fog},
        figures=list(figures.values()),
        strikes=[(figures[actor], figures[target]) for actor, target in pairs if None not in (actor, target)],
        story=narrate(scenario.ruleset, events, names),
    )


def figure_of(ruleset: AnyRuleset, world: World, seat: int, name: str) -> Figure:
    fighter = world.fighters[seat]
    lost = world.team >= 0 and world.team != fighter.team and not has_bit(world.visible, seat)
    alive = fighter.status == ALIVE
    return Figure(
        team=fighter.team,
        number=seat - world.first[fighter.team],
        name="?" if fighter.status == UNSEEN else name,
        status="remembered" if alive and lost else STATUS_NAMES[fighter.status],
        place=(x_of(fighter.square), y_of(fighter.square)),
        vigour=hooks.vigour(world, seat) if alive else 0.0,
        caption=ruleset.caption(fighter) if alive else "",
    )


def _heading(scenario: Scenario, game: Game, team: int | None) -> str:
    endings = {ONGOING: scenario.ruleset.steps[game.world.step], DRAW: "a draw", UNDECIDED: "undecided"}
    state = endings.get(game.outcome) or f"{scenario.teams[game.outcome]} wins"
    return f"Round {game.world.round}: {state}" + ("" if team is None else f" (as {scenario.teams[team]} knows it)")
