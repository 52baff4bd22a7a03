"""Things lying on the floor."""

from kq_env.arena.events import tell
from kq_env.arena.grid import LOOT, PRIZE
from kq_env.arena.knowledge import announce
from kq_env.arena.state import ALIVE, NOBODY, seats
from kq_env.native import copy_record, lowest_bit, rule, scratch, wipe
from kq_env.rulesets.killquest import events
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.gear.carrying import remove_item
from kq_env.rulesets.killquest.state import Game, Item


@rule
def lay_down(game: Game, item: Item, square: int, owner: int) -> None:
    if game.loot_count == len(game.loot):
        return
    loot = game.loot[game.loot_count]
    game.loot_count += 1
    copy_record(loot.item, item)
    loot.square, loot.owner = square, owner
    _show(game, square, game.world.squares[square].contents | _sign(item.kind))


@rule
def lay_down_new(game: Game, kind: int, square: int) -> None:
    item = scratch(Item)
    wipe(item)
    item.kind = kind
    lay_down(game, item, square, NOBODY)


@rule
def drop(game: Game, me: int, index: int) -> None:
    """CARRY-8: let an item fall. The caller takes stock."""
    fighter = game.world.fighters[me]
    tell(game, events.DROPPED, me, fighter.kit.items[index].kind, 0, 0, 0)
    lay_down(game, fighter.kit.items[index], fighter.square, me)
    remove_item(fighter.kit, index)


@rule
def remove_loot(game: Game, index: int) -> None:
    square = game.loot[index].square
    game.loot_count -= 1
    if index < game.loot_count:
        copy_record(game.loot[index], game.loot[game.loot_count])
    contents = game.world.squares[square].contents & ~(LOOT | PRIZE)
    for other in range(game.loot_count):
        if game.loot[other].square == square:
            contents |= _sign(game.loot[other].item.kind)
    _show(game, square, contents)


@rule
def _sign(kind: int) -> int:
    return PRIZE if kind == items.TREASURE else LOOT


@rule
def _show(game: Game, square: int, contents: int) -> None:
    if game.world.squares[square].contents != contents:
        game.world.squares[square].contents = contents
        announce(game, square)


@rule
def look_underfoot(game: Game) -> None:
    """Tell each fighter what lies in its own square. From farther off, loot is only a heap."""
    world = game.world
    on_heaps = 0
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        fighter.underfoot = 0
        on_heaps |= ((fighter.status == ALIVE) & (world.squares[fighter.square].contents & (LOOT | PRIZE) != 0)) << seat
    while on_heaps:
        fighter, kinds = world.fighters[lowest_bit(on_heaps)], 0
        on_heaps &= on_heaps - 1
        for index in range(game.loot_count):
            kinds |= (game.loot[index].square == fighter.square) << game.loot[index].item.kind
        fighter.underfoot = kinds
