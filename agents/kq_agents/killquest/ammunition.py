"""Follow what a KILLQUEST fighter's own declarations do to its kit, for a host that does not say.

Most of it is certain. The length of a burst and a jam are rolled, so the gun in hand is a distribution over its rounds
and whether it has jammed. Whether the target was hurt is the evidence, and the bot is shown the likeliest case.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NotRequired, cast

from pydantic import Field, StrictBool, StrictInt, with_config
from typing_extensions import TypedDict

from kq_agents.protocol.fields import RecordCodec
from kq_env.arena.grid import NOWHERE
from kq_env.arena.state import ALIVE, FOES
from kq_env.interchange.shapes import CLOSED, Seat
from kq_env.native import copy_record, wipe
from kq_env.rulesets.killquest import actions, hints
from kq_env.rulesets.killquest.fighting import aiming
from kq_env.rulesets.killquest.gear import carrying, handling, items
from kq_env.rulesets.killquest.masks import has_whole_round
from kq_env.rulesets.killquest.state import (
    COMBAT_STEP,
    MAX_AMOUNT,
    MAX_HP,
    NONE,
    TACKS,
    Fighter,
    Game,
    Item,
    Kit,
    World,
)
from kq_env.rulesets.killquest.stats import set_pace
from kq_env.rulesets.killquest.tables import KINDS

UNDEFENDED = 0.85  # the share of shots that meet no dodge, shield or stun that we could not know of
DOUBT = 0.05
_BURSTS = {rounds: (6 - abs(rounds - 7)) / 36 for rounds in range(2, 13)}  # GUN-7: 2d6
_KIT = RecordCodec("RememberedKit", Kit)

Chance = Annotated[float, Field(ge=0, le=1)]
Case = tuple[int, bool, bool]  # rounds in the gun, whether it is jammed, and whether its last volley hit
Belief = dict[Case, float]


@with_config(CLOSED)
class Tally(TypedDict):
    kit: _KIT.shape  # type: ignore[name-defined]
    gun: Annotated[
        list[tuple[Annotated[StrictInt, Field(ge=0, le=MAX_AMOUNT)], StrictBool, StrictBool, Chance]],
        Field(max_length=128),
    ]
    limps: NotRequired[StrictBool]
    target: NotRequired[tuple[Seat, Annotated[StrictInt, Field(ge=0, le=MAX_HP)]]]  # of that volley, and its hp before


class Armoury:
    """One request's tallies, by seat. A fighter has none until it first uses its kit."""

    def __init__(self, view: Any, tallies: Mapping[int, Tally], quiet: bool) -> None:
        """Writes each kit into the view. It is `quiet` if no enemy is in sight."""
        self._view: World = view
        self._tallies = dict(tallies)
        self._beliefs = {me: self._weighed(me) for me in tallies}
        for me, tally in tallies.items():
            fighter = self._view.fighters[me]
            wipe(fighter.kit)
            _KIT.update(fighter.kit, tally["kit"], lambda _: NOWHERE)
            if self._beliefs[me]:
                carrying.take_stock(fighter)
                _show(fighter, self._beliefs[me], quiet and view.step == COMBAT_STEP)

    def tread(self, me: int, squares: Sequence[int]) -> None:
        """MAP-18: one who is hurt on tacks is slowed until healed, and would declare moves that it cannot make."""
        fighter = self._view.fighters[me]
        stung = any(self._view.squares[square].floor == TACKS for square in squares)
        if fighter.hp < fighter.max_hp and (stung or (me in self._tallies and self._tallies[me].get("limps"))):
            fighter.limp = 1
            set_pace(fighter)

    def _weighed(self, me: int) -> Belief:
        """What the target's hit points now say of the last volley."""
        tally = self._tallies[me]
        hit = missed = 1.0
        if "target" in tally:
            seat, hp = tally["target"]
            target, others_miss = self._view.fighters[seat], UNDEFENDED
            for other, theirs in self._tallies.items():
                if other != me and theirs.get("target") == tally["target"]:
                    others_miss *= sum(weight for _, _, struck, weight in theirs["gun"] if not struck)
            if target.status != ALIVE or target.hp < hp:
                missed = max(0, 1 - others_miss)
            elif self._view.last_seen[seat] == self._view.round:
                hit = 1 - UNDEFENDED
        belief: Belief = defaultdict(float)
        for rounds, jammed, struck, weight in tally["gun"]:
            belief[rounds, jammed, False] += weight * (hit if struck else missed)
        total = sum(belief.values())
        return {case: weight / total for case, weight in belief.items()} if total > 0 else {}

    def tally(self, me: int, action: int) -> Tally | None:
        """As it will be once a fighter has taken a legal action."""
        view, verb = self._view, actions.DEED[action]
        belief = self._beliefs.get(me, {})
        tally: Any = {"limps": True} if view.fighters[me].limp else {}
        if not _uses_kit(verb):
            if me not in self._tallies and not tally:
                return None
            kit = self._tallies[me]["kit"] if me in self._tallies else _KIT.read(view.fighters[me].kit)
            return cast(Tally, {"kit": kit, "gun": _listed(belief), **tally})
        game = Game()
        fighter = game.world.fighters[0]
        copy_record(fighter, view.fighters[me])
        belief = _handle(game, action, belief or _certain(fighter))
        if _fires(verb) and items.is_gun(fighter.weapon):
            belief = _fire(game, action, belief, hints.chance(view, me, action) or 0)
            if verb <= actions.BURST:
                seat = view.choices[me].foes[action - verb]
                tally["target"] = seat, view.fighters[seat].hp
        return cast(Tally, {"kit": _KIT.read(fighter.kit), "gun": _listed(belief), **tally})


def _fires(verb: int) -> bool:
    at_thing = actions.ATTACK_WALL <= verb <= actions.SHOOT_SAFE_ONCE
    at_distant_thing = actions.SHOOT_DISTANT_LOCK <= verb <= actions.SHOOT_DISTANT_SAFE_ONCE
    return actions.FIRE <= verb <= actions.SWITCH_AND_ATTACK or at_thing or at_distant_thing


def _uses_kit(verb: int) -> bool:
    handles = actions.RELOAD_AND_DODGE <= verb <= actions.SWITCH or verb == actions.DRAW
    return handles or _fires(verb) or (actions.THROW <= verb <= actions.LAUNCH and verb != actions.THROW_BACK)


def _gun(fighter: Fighter) -> Item | None:
    return fighter.kit.items[fighter.main] if items.is_gun(fighter.weapon) else None


def _certain(fighter: Fighter) -> Belief:
    gun = _gun(fighter)
    return {} if gun is None else {(gun.amount, gun.jammed, False): 1.0}


def _listed(belief: Belief) -> list[tuple[int, bool, bool, float]]:
    return [(*case, min(1, round(weight, 3))) for case, weight in belief.items() if weight >= 0.001]


def _show(fighter: Fighter, belief: Belief, at_leisure: bool) -> None:
    """The gun is shown as of no use if it probably is, for the likelier reason. Otherwise it has its median load.

    At leisure, clearing a jam costs nothing, so a mere doubt is shown as one.
    """
    if (gun := _gun(fighter)) is None:
        return
    jam = sum(weight for (_, jammed, _), weight in belief.items() if jammed)
    empty = sum(weight for (rounds, jammed, _), weight in belief.items() if not (rounds or jammed))
    useless = jam + empty > 0.5
    gun.jammed, gun.amount = (useless and jam >= empty) or (at_leisure and jam > DOUBT), 0
    if gun.jammed or not useless:
        cases = sorted((case, weight) for case, weight in belief.items() if case[1] == gun.jammed and any(case[:2]))
        half = sum(weight for _, weight in cases) / 2
        for (rounds, _, _), weight in cases:
            if half > 0:
                gun.amount, half = rounds, half - weight


def _handle(game: Game, action: int, belief: Belief) -> Belief:
    """Play all of an action but its shots, by the rules themselves where they need no battle round them."""
    fighter, verb = game.world.fighters[0], actions.DEED[action]
    gun = _gun(fighter)
    emptied = actions.FIRE <= verb <= actions.TRICK_SHOT and gun is not None and gun.amount == 0
    if emptied or actions.RELOAD_AND_DODGE <= verb <= actions.RELOAD:
        handling.reload(game, 0, verb != actions.RELOAD or not has_whole_round(fighter))
        return _changed(belief, rounds=fighter.kit.items[fighter.main].amount)
    if verb == actions.CLEAR_JAM:
        handling.clear_jam(game, 0)
        return _changed(belief, jammed=False)
    if verb == actions.RELOAD_LAUNCHER:
        handling.reload_launcher(game, 0)
    elif verb == actions.DRAW:
        handling.draw(game, 0, action - verb + 1, True)
        return _certain(fighter)
    elif verb in (actions.SWITCH, actions.SWITCH_AND_ATTACK):
        handling.switch_weapons(game, 0, fighter.reserve)
        return _certain(fighter)
    elif verb == actions.LAUNCH and fighter.weapon != items.LAW:
        fighter.kit.items[fighter.main].model = items.NOTHING
    elif actions.THROW <= verb <= actions.LAUNCH:
        spent = fighter.main if verb == actions.LAUNCH else carrying.find(fighter.kit, aiming.missile_of(fighter, verb))
        carrying.remove_item(fighter.kit, spent)
        return {} if verb == actions.LAUNCH else belief
    return belief


def _changed(belief: Belief, rounds: int | None = None, jammed: bool | None = None) -> Belief:
    after: Belief = defaultdict(float)
    for case, weight in belief.items():
        after[case[0] if rounds is None else rounds, case[1] if jammed is None else jammed, False] += weight
    return after


def _fire(game: Game, action: int, belief: Belief, chance: float) -> Belief:
    """GUN-3, GUN-4: each round may jam the gun, which ends the volley. The second gun of a pair is taken not to."""
    fighter, verb = game.world.fighters[0], actions.DEED[action]
    kind = KINDS[fighter.weapon]
    if actions.FIRE <= verb < actions.AIM:
        lengths = {(verb - actions.FIRE) // FOES + 1: 1.0}
    elif verb in (actions.AIM, actions.TRICK_SHOT):
        lengths = {1: 1.0}
    else:
        lengths = _BURSTS if kind.bursts else {kind.shots: 1.0}
    if fighter.off != NONE and verb != actions.AIM:
        second = fighter.kit.items[fighter.off]
        second.amount = max(0, second.amount - max(lengths, key=lengths.__getitem__))
    after: Belief = defaultdict(float)
    firing, unfired, jam = dict(belief), 1.0, kind.jam / 36
    for shot in range(1, max(lengths) + 1):
        last = min(1, lengths.get(shot, 0) / unfired)  # the chance that the volley ends here, if it has got so far
        unfired -= lengths.get(shot, 0)
        onward: Belief = defaultdict(float)
        for (rounds, jammed, struck), weight in firing.items():
            if jammed or not rounds:
                after[rounds, jammed, struck] += weight
                continue
            after[rounds - 1, True, struck] += weight * jam
            for hits, share in ((True, chance), (struck, 1 - chance)):
                after[rounds - 1, False, hits] += weight * (1 - jam) * share * last
                onward[rounds - 1, False, hits] += weight * (1 - jam) * share * (1 - last)
        firing = onward
    return after
