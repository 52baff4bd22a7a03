"""Explosions."""

from kq_env.arena.board import blocked
from kq_env.arena.grid import EAST, SOUTH, beside
from kq_env.arena.knowledge import tell_at
from kq_env.arena.paths import FAR, Flood, add_source, drain, flood_from
from kq_env.arena.state import ALIVE, seats
from kq_env.native import rule, scratch
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.fighting import wounds
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.loot import remove_loot
from kq_env.rulesets.killquest.state import SLIME, Game
from kq_env.rulesets.killquest.zone import objects
from kq_env.rulesets.killquest.zone.slime import strike_slime

BLAST_RADIUS = 2


@rule
def explode(game: Game, kind: int, square: int, culprit: int) -> None:
    """GREN-9, GREN-13: one roll for all, halved for each square of open path. Friends are hit like anyone else."""
    world, flood = game.world, scratch(Flood)
    dice, multiplier = wounds.roll_dice_of(game, kind), wounds.roll_multiplier_of(game, kind)
    tell_at(game, events.EXPLODED, square, dice, multiplier)
    flood_from(world, flood, square, BLAST_RADIUS)
    _cut_rope(game, flood, dice * multiplier)
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        if fighter.status == ALIVE and flood.steps[fighter.square] != FAR:
            damage = dice * wounds.through_armour(game, fighter.armoured, multiplier)
            wounds.hurt_by(game, seat, damage >> flood.steps[fighter.square], events.BLAST, culprit)
    _wreck(game, flood, dice * multiplier)


@rule
def _cut_rope(game: Game, flood: Flood, damage: int) -> None:
    """GEAR-11: rope lying in the blast is cut by 20 damage."""
    for index in range(game.loot_count - 1, -1, -1):
        steps = flood.steps[game.loot[index].square]
        if game.loot[index].item.kind == items.ROPE and steps != FAR and damage >> steps >= objects.ROPE_STRENGTH:
            remove_loot(game, index)


@rule
def _wreck(game: Game, flood: Flood, damage: int) -> None:
    """MAP-4: each object takes the damage in its square; an edge between two blasted squares takes the greater."""
    world, struck = game.world, scratch(Flood)
    drain(world, struck)
    for index in range(flood.count):
        square = flood.order[index]
        steps = flood.steps[square]
        share = damage >> steps
        if share == 0:
            continue
        for side in range(4):
            beyond = flood.steps[beside(square, side)]
            if blocked(world, square, side) and (beyond > steps or (beyond == steps and EAST <= side <= SOUTH)):
                objects.damage_edge(game, square, side, share)
                objects.damage_lock(game, square, side, share)
        objects.damage_floor(game, square, share)
        if world.squares[square].floor == SLIME:
            add_source(struck, square)
    if struck.count:
        strike_slime(game, struck)
