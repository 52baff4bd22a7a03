"""Winning, leaving with treasure, and what it all pays."""

from kq_env.arena.dice import die, roll
from kq_env.arena.events import record, tell
from kq_env.arena.fire import put_out_fire
from kq_env.arena.grid import NOWHERE
from kq_env.arena.hooks import last_team_standing
from kq_env.arena.knowledge import remove
from kq_env.arena.state import DEAD, DRAW, GONE, MAX_ROUNDS, NOBODY, ONGOING, has_bit, seats
from kq_env.native import count_bits, lowest_bit, rule
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import find, remove_item, take_stock
from kq_env.rulesets.killquest.gear.handling import drop_held
from kq_env.rulesets.killquest.state import OPEN_EXIT, Game, World


@rule
def judge(game: Game) -> int:
    """WIN-1: the last team inside, once no grenade is live. WIN-2: if none is, the only one that got treasure out."""
    world = game.world
    standing = last_team_standing(world)
    if world.victor != NOBODY:
        return world.victor if standing == DRAW or world.round >= world.last_round else ONGOING
    if world.grenade_count or standing == ONGOING:
        return ONGOING
    if standing == DRAW:
        return lowest_bit(world.exited) if count_bits(world.exited) == 1 else DRAW
    if game.salvage_rounds == 0 or world.round == MAX_ROUNDS:
        return standing
    _begin_salvage(game, standing)
    return ONGOING


@rule
def _begin_salvage(game: Game, victor: int) -> None:
    """WIN-6: the fire goes out, but the hazards stay."""
    world = game.world
    world.victor, world.last_round = victor, min(MAX_ROUNDS, world.round + game.salvage_rounds)
    for team in range(world.teams):
        game.views[team].victor, game.views[team].last_round = victor, world.last_round
    put_out_fire(game)
    record(game, events.VICTORY, NOBODY, NOBODY, NOWHERE, game.salvage_rounds, 0, 0, 0)


@rule
def can_exit(world: World, me: int) -> bool:
    """WIN-3: one of each team may carry treasure out of an open exit. WIN-7: after victory, anyone may."""
    fighter = world.fighters[me]
    entitled = world.victor != NOBODY or not has_bit(world.exited, fighter.team)
    return fighter.laden and entitled and world.squares[fighter.square].floor == OPEN_EXIT


@rule
def treasure_value(game: Game) -> int:
    """WIN-8: in dollars."""
    return roll(game.dice, 2, 6) * die(game.dice, 6) * 100


@rule
def exit_with_treasure(game: Game, me: int) -> None:
    if not can_exit(game.world, me):  # a teammate was quicker
        return
    fighter, dollars = game.world.fighters[me], treasure_value(game)
    game.cash[fighter.team] += dollars
    game.treasures_lost += 1
    game.world.exited |= 1 << fighter.team
    game.views[fighter.team].exited = 1 << fighter.team
    remove_item(fighter.kit, find(fighter.kit, items.TREASURE))
    take_stock(fighter)
    tell(game, events.EXITED, me, dollars, 0, 0, 0)
    remove(game, me, GONE)


@rule
def teleport_out(game: Game, me: int) -> None:
    """WIN-6, WIN-7: a winner may leave at any time, but treasure goes only by a door."""
    if game.world.fighters[me].laden:
        drop_held(game, me)
    tell(game, events.TELEPORTED, me, 0, 0, 0, 0)
    remove(game, me, GONE)


def bounty(game: Game, team: int) -> int:
    """WIN-5: cents for a finished game. The winner collects each dead enemy's price on entry; nobody else collects."""
    fighters = (game.world.fighters[seat] for seat in range(seats(game.world)))
    return sum(each.price for each in fighters if game.outcome == team and each.team != team and each.status == DEAD)
