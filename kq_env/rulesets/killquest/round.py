"""A round, in order: how the declarations are played."""

from kq_env.arena.state import ALIVE, seats
from kq_env.native import rule
from kq_env.rulesets.killquest import state
from kq_env.rulesets.killquest.fighting.clouds import drift
from kq_env.rulesets.killquest.fighting.combat import play_combat
from kq_env.rulesets.killquest.fighting.grenades import burst_grenades, report_grenades
from kq_env.rulesets.killquest.gear.loot import look_underfoot
from kq_env.rulesets.killquest.movement import play_moves
from kq_env.rulesets.killquest.state import Fighter, Game
from kq_env.rulesets.killquest.zone.climbing import check_perch
from kq_env.rulesets.killquest.zone.heists import point_to_treasure
from kq_env.rulesets.killquest.zone.perception import take_notice
from kq_env.rulesets.killquest.zone.restocking import replace_treasure


@rule
def resolve(game: Game) -> None:
    """RND-1."""
    if game.world.step == state.MOVE_STEP:
        play_moves(game)
        take_notice(game)
        look_underfoot(game)
        report_grenades(game)
    else:
        play_combat(game)


@rule
def close_round(game: Game) -> None:
    world = game.world
    burst_grenades(game)
    drift(game)
    replace_treasure(game)
    for me in range(seats(world)):
        if world.fighters[me].status == ALIVE:
            check_perch(game, me)
        _catch_breath(world.fighters[me])
    look_underfoot(game)
    report_grenades(game)
    point_to_treasure(game)


@rule
def _catch_breath(fighter: Fighter) -> None:
    """STAT-8, ACT-5: what a fighter did counts only for the round in which it did it."""
    fighter.moved, fighter.stance = 0, state.UPRIGHT
    fighter.ran = fighter.acted = fighter.busy = False
    fighter.lost_act, fighter.lose_next_act = fighter.lose_next_act, False
