"""The life of a game: set it up, then take declarations and play them, a step at a time."""

from collections.abc import Sequence

from kq_env.arena import hooks
from kq_env.arena.actions import WAIT, WORDS, allow, is_legal, rank_fighters
from kq_env.arena.dice import HELD_OUT_SEEDS, WORD, Block, Dice, below, chacha20, draw_seed, seed_dice
from kq_env.arena.fire import burn, spread_fire
from kq_env.arena.grid import NOWHERE
from kq_env.arena.knowledge import brief, look, place, survey
from kq_env.arena.maps import copy_plan, lay_out
from kq_env.arena.objectives import judge_round, set_goal
from kq_env.arena.state import (
    ABSENT,
    ALIVE,
    FOES,
    MAX_FIGHTERS,
    MAX_TEAMS,
    NOBODY,
    ONGOING,
    SIGHT_ROWS,
    UNSEEN,
    Choices,
    Fighter,
    Game,
    Setup,
    World,
    draw_from,
    seats,
    team_bits,
    with_status,
)
from kq_env.arena.tallies import clear_game, clear_step, estimate_harm, tally_result
from kq_env.native import Ints, copy_record, copy_run, count_bits, fill, lowest_bit, rule, scratch, wipe


@rule
def start_game(game: Game, setup: Setup, pool: Sequence[Fighter], seed: int) -> None:
    """Everything about a game follows from its scenario, its seed and the declarations."""
    world = game.world
    seed_dice(game.dice, seed, 0)
    game.seed, game.next_seed, game.outcome = seed, draw_seed(game.dice), ONGOING
    game.event_count = game.news_count = game.masked = 0
    if game.veiled:
        fill(game.veils, 0, setup.teams * SIGHT_ROWS, 0)
    game.veiled, game.stirred = False, True
    _draw_terms(world, setup, game.dice)
    _set_clock(world, world, setup, NOBODY)
    lay_out(world, setup, game.placement, game.dice)
    line_up = below(game.dice, setup.line_ups) if setup.line_ups > 1 else 0
    for team in range(world.teams):
        _seat_roster(game, setup, pool, team, line_up + setup.line_ups * (seed >= HELD_OUT_SEEDS))
    for team in range(world.teams):
        _open_view(game, setup, team)
    _deal_luck(game)
    hooks.begin(game, setup)
    for seat in range(seats(world)):
        if world.fighters[seat].status == ALIVE:
            place(game, seat, world.fighters[seat].square)
    clear_game(game)
    set_goal(game, setup)
    spread_fire(game)
    open_step(game)


@rule
def _draw_terms(world: World, setup: Setup, dice: Dice) -> None:
    world.width, world.height = draw_from(dice, setup.widths), draw_from(dice, setup.heights)
    world.last_round = draw_from(dice, setup.rounds)
    world.fire_round = draw_from(dice, setup.fire) * draw_from(dice, setup.fire_round)


@rule
def _set_clock(world: World, truth: World, setup: Setup, team: int) -> None:
    world.width, world.height, world.teams, world.team = truth.width, truth.height, setup.teams, team
    copy_record(world.objective, setup.objective)
    copy_run(world.first, 0, setup.first, 0, MAX_TEAMS + 1)
    world.steps, world.step, world.round = setup.steps, 0, 1
    world.last_round, world.fire_round, world.visible = truth.last_round, truth.fire_round, 0
    fill(world.last_seen, 0, MAX_FIGHTERS, 0)


@rule
def _seat_roster(game: Game, setup: Setup, pool: Sequence[Fighter], team: int, line_up: int) -> None:
    first, size = setup.first[team], setup.first[team + 1] - setup.first[team]
    choice = setup.pool_rosters[team]
    game.rosters[team] = below(game.dice, choice) + choice * line_up * setup.outfitted[team]
    for index in range(size):
        fighter = game.world.fighters[first + index]
        copy_record(fighter, pool[setup.pool_start[team] + game.rosters[team] * size + index])
        fighter.team, fighter.square, fighter.target = team, NOWHERE, NOBODY


@rule
def _open_view(game: Game, setup: Setup, team: int) -> None:
    """A team starts out knowing the floor plan, and how many it faces."""
    view = game.views[team]
    _set_clock(view, game.world, setup, team)
    copy_plan(view, game.world, setup)
    for seat in range(seats(view)):
        real, known = game.world.fighters[seat], view.fighters[seat]
        wipe(known)
        known.team, known.status = real.team, ABSENT if real.status == ABSENT else UNSEEN


@rule
def _deal_luck(game: Game) -> None:
    """Bots are shown their `luck`, so it is a one-way function of the seed, and never a roll of the game's dice."""
    block = scratch(Block)
    chacha20(block, game.seed, 0)
    for team in range(game.world.teams):
        game.views[team].luck = (block.words[team] & WORD) >> 1


@rule
def declare(game: Game, actions: Ints, slots: Ints) -> None:
    """Take every fighter's action. One that is not legal counts as waiting; the fallen's are ignored."""
    world = game.world
    masked = 0
    for seat in range(seats(world)):
        fighter = world.fighters[seat]
        choices = game.views[fighter.team].choices[seat]
        legal = is_legal(choices, int(actions[seat]))
        masked |= ((fighter.status == ALIVE) & (not legal)) << seat
        fighter.action = int(actions[seat]) if legal else WAIT
        slot = slots[fighter.action]
        foe, friend = choices.foes[max(0, min(slot, FOES - 1))], choices.friends[max(0, slot - FOES)]
        fighter.target = NOBODY if slot == NOBODY else foe if slot < FOES else friend
    game.masked = masked


@rule
def play_step(game: Game) -> None:
    world = game.world
    game.event_count = 0
    clear_step(game)
    hooks.resolve(game)
    estimate_harm(game)
    if world.step + 1 < world.steps:
        world.step += 1
    else:
        _end_round(game)
    open_step(game)


@rule
def _end_round(game: Game) -> None:
    world = game.world
    game.closing = True
    burn(game)
    hooks.close_round(game)
    estimate_harm(game)
    game.outcome = judge_round(game)
    tally_result(game)
    if game.outcome == ONGOING:
        world.round += 1
        world.step = 0
        spread_fire(game)


@rule
def open_step(game: Game) -> None:
    """Bring every team's knowledge up to date, and work out what each fighter may declare."""
    look(game)
    if game.unsurveyed:
        survey(game)
    for team in range(game.world.teams):
        brief(game, team)
        list_choices(game.views[team])


@rule
def list_choices(view: World) -> None:
    living, ours = with_status(view, ALIVE), team_bits(view, view.team)
    allies, enemies = count_bits(living & ours) - 1, count_bits((living | with_status(view, UNSEEN)) & ~ours)
    for me in range(view.first[view.team], view.first[view.team + 1]):
        clear_choices(view.choices[me])
    acting = living & ours
    while acting:
        me = lowest_bit(acting)
        acting &= acting - 1
        view.choices[me].allies_alive, view.choices[me].enemies_left = allies, enemies
        offer_choices(view, me, living)


@rule
def clear_choices(choices: Choices) -> None:
    fill(choices.legal, 0, WORDS, 0)
    allow(choices, WAIT)


@rule
def offer_choices(view: World, me: int, living: int) -> None:
    view.choices[me].others = living & ~(1 << me)
    rank_fighters(view, me)
    hooks.offer(view, me)
