"""Views from outside the engine: the rules trust a kit to make sense, and what is summed up from it to agree."""

from collections.abc import Iterator

from kq_env.arena.grid import NOWHERE
from kq_env.arena.state import ALIVE, NOBODY, seats
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import take_stock
from kq_env.rulesets.killquest.state import Fighter, World


def flaws(view: World) -> Iterator[str]:
    """It also sums up each of the team's kits afresh, so a frontend need only say what became of the items."""
    for seat in range(seats(view)):
        fighter = view.fighters[seat]
        if fighter.status == ALIVE:
            if fighter.team == view.team:
                take_stock(fighter)
            yield from (f"fighters[{seat}].state.{flaw}" for flaw in _fighter_flaws(fighter))
    for index in range(view.grenade_count):
        if view.grenades[index].square == NOWHERE:
            yield f"state.grenades[{index}].square: a live grenade must be somewhere"
    if view.victor != NOBODY and view.victor >= view.teams:
        yield "state.victor: there is no such team"


def _fighter_flaws(fighter: Fighter) -> Iterator[str]:
    if not 0 < fighter.hp <= fighter.max_hp:
        yield "hp: a living fighter has from 1 to max_hp"
    for index in range(fighter.kit.count):
        if fighter.kit.items[index].kind == items.NOTHING:
            yield f"kit.items[{index}].kind: each of the first `count` items must be something"
