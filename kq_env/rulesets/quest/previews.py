"""For people playing: what an action would do here and now, and why another is not on offer."""

from kq_env.arena.state import has_bit
from kq_env.rulesets.base import Preview
from kq_env.rulesets.quest.actions import DEED, GO
from kq_env.rulesets.quest.attacks import can_aim
from kq_env.rulesets.quest.feats import is_beside_wall
from kq_env.rulesets.quest.reach import assailants, in_reach
from kq_env.rulesets.quest.state import World
from kq_env.rulesets.quest.tables import DECAPITATE, DIVE, FEAT_ROWS
from kq_env.rulesets.quest.wounds import healing, is_down


def preview(view: World, me: int, action: int) -> Preview:
    """QST-H9."""
    warrior = view.fighters[me]
    if DEED[action] != GO or not assailants(view, me):
        return Preview()
    failing = 5 * max(0, FEAT_ROWS[DIVE].difficulty - 1 - warrior.agility)
    result = "stay put" if has_bit(warrior.learned, DIVE) else "fall prone and lose the next round"
    return Preview("Dive", warning=f"With an enemy in reach a move is a dive: {failing}% to {result}." * (failing > 0))


def why_not(view: World, me: int) -> dict[str, str]:
    warrior, choices = view.fighters[me], view.choices[me]
    if is_down(warrior):
        return {"Act": "This round is lost, to a stun or to getting up."}
    near = [choices.foes[slot] for slot in range(choices.foe_count) if in_reach(view, me, choices.foes[slot])]
    reasons = {} if near else {"Attack": "No enemy is on this square or the next."}
    if near and not any(can_aim(view, other, DECAPITATE) for other in near):
        reasons["Decapitate"] = "The target must be stunned or prone."
    if near and not is_beside_wall(view, me):
        reasons["Wall jump"] = "It needs a wall beside this square."
    if warrior.potion and not healing(warrior):
        reasons["Drink"] = "There is nothing to heal."
    return reasons
