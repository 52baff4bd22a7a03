"""Smoke, gas and flares."""

from kq_env.arena.board import blocked, marked
from kq_env.arena.dice import die
from kq_env.arena.grid import DARK, NOXIOUS, beside
from kq_env.arena.knowledge import announce, change_cloud
from kq_env.arena.paths import Flood, flood_from
from kq_env.arena.state import ALIVE, seats
from kq_env.native import copy_record, rule, scratch
from kq_env.rulesets.killquest.fighting.blasts import BLAST_RADIUS
from kq_env.rulesets.killquest.fighting.wounds import reels, roll_stun
from kq_env.rulesets.killquest.state import DUST, Cloud, Game


@rule
def _cloud_over(game: Game, square: int, until: int) -> Cloud:
    index = 0
    while index < game.cloud_count and game.clouds[index].square != square:
        index += 1
    cloud = game.clouds[index]
    if index == game.cloud_count:
        game.cloud_count += 1
        cloud.square, cloud.until, cloud.gas_from, cloud.gas_until = square, 0, 0, 0
    cloud.until = max(cloud.until, until)
    change_cloud(game, square, True)
    return cloud


@rule
def release_smoke(game: Game, square: int) -> None:
    """GREN-10: it hides its square from now until d6 more rounds have ended."""
    _cloud_over(game, square, game.world.round + die(game.dice, 6))


@rule
def release_gas(game: Game, square: int) -> None:
    """GREN-11: like smoke, over the open neighbours too."""
    until = game.world.round + die(game.dice, 6)
    _gas(game, square, until)
    for side in range(4):
        if not blocked(game.world, square, side):
            _gas(game, beside(square, side), until)


@rule
def _gas(game: Game, square: int, until: int) -> None:
    cloud = _cloud_over(game, square, until)
    if not marked(game.world, square, NOXIOUS):
        cloud.gas_from = game.world.round + 1
        game.world.squares[square].marks |= NOXIOUS
    cloud.gas_until = max(cloud.gas_until, until)


@rule
def light_flare(game: Game, square: int) -> None:
    """GREN-12: for the rest of the battle."""
    flood = scratch(Flood)
    flood_from(game.world, flood, square, BLAST_RADIUS)
    for index in range(flood.count):
        if marked(game.world, flood.order[index], DARK):
            game.world.squares[flood.order[index]].marks &= ~DARK
            announce(game, flood.order[index])
            game.stirred = True


@rule
def drift(game: Game) -> None:
    """At a round's end gas stings those in it, and then spent clouds clear. MAP-10: dust never does."""
    world = game.world
    for index in range(game.cloud_count - 1, -1, -1):
        cloud = game.clouds[index]
        if cloud.gas_from <= world.round <= cloud.gas_until:
            _sting(game, cloud.square)
        if world.round == cloud.gas_until:
            world.squares[cloud.square].marks &= ~NOXIOUS
            announce(game, cloud.square)
        if world.round >= cloud.until:
            change_cloud(game, cloud.square, world.squares[cloud.square].floor == DUST)
            game.cloud_count -= 1
            if index < game.cloud_count:
                copy_record(cloud, game.clouds[game.cloud_count])


@rule
def _sting(game: Game, square: int) -> None:
    """GREN-11, GEAR-8: gas costs the unmasked only their combat move, so that they can leave."""
    for seat in range(seats(game.world)):
        fighter = game.world.fighters[seat]
        breathing = fighter.status == ALIVE and fighter.square == square and not fighter.masked
        if breathing and reels(game, seat, roll_stun(game)):
            fighter.lose_next_act = True
