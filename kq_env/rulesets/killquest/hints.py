"""For people who play without having read the rules: what each action does, and how likely it is to hit."""

from types import MappingProxyType

from kq_env.arena.grid import distance
from kq_env.arena.state import FOES
from kq_env.rulesets.killquest import actions
from kq_env.rulesets.killquest.fighting import threats
from kq_env.rulesets.killquest.fighting.defence import PER_EXTRA_SHOT
from kq_env.rulesets.killquest.fighting.melee import melee_weapon
from kq_env.rulesets.killquest.fighting.odds import aimed_chance, hit_chance, melee_margin
from kq_env.rulesets.killquest.gear import items
from kq_env.rulesets.killquest.state import World

HINTS = MappingProxyType(
    {
        "move": "First everyone moves; attacks come next. Moving far makes you harder to hit.",
        "combat move": "Now attack or defend. The odds shown suppose that the target does not dodge or take cover.",
        "wait": "Stay as you are.",
        "run": "Run straight ahead, as far as you can.",
        "charge": "Run at the enemy, to fight hand to hand.",
        "climb_5": "Climb five feet.",
        "climb_10": "Climb ten feet, which is harder.",
        "climb_down": "Come down from the wall.",
        "climb_over": "Come down on the far side of the wall.",
        "drop": "Let go of the item named, or else of what you hold. A teammate can then take it.",
        "fire_1": "One shot.",
        **{f"fire_{n}": f"{n} shots, each at these odds." for n in range(2, actions.MAX_SHOTS + 1)},
        "aim": "One shot that is harder to land, for double damage.",
        "burst": "Two dice of shots, each at these odds.",
        "trick_shot": "Bounce a shot round the corner. If it goes wrong, anyone may be hit.",
        "switch_and_attack": "Draw your next weapon and use it, late in the turn.",
        "strike": "Hit with what you hold, or with bare hands.",
        "aimed_strike": "A blow that is harder to land, for double damage.",
        "punch": "Hit with bare hands.",
        "throw_explosive": "It hurts everyone within two squares, friends too.",
        "throw_smoke": "A cloud that blocks sight.",
        "throw_cs": "Tear gas, for anyone without a mask.",
        "throw_flare": "Light up the dark.",
        "throw_back": "Snatch up the live grenade and throw it.",
        "launch": "Fire the launcher. The blast hurts friends too.",
        "smother": "Leap on the grenade to save the others.",
        "dodge": "Harder to hit, by shots and blows.",
        "go_flat": "Much harder to shoot, but only an acrobat keeps the next turn.",
        "dive": "Leap a square and be harder to shoot, but only an acrobat keeps the next turn.",
        "reload": "Refill your gun.",
        "reload_and_dodge": "Use a speed loader while dodging.",
        "reload_and_go_flat": "Use a speed loader while lying flat.",
        "reload_launcher": "Put a grenade in the launcher.",
        "clear_jam": "Make your gun work again.",
        "switch_weapons": "Take up your next weapon.",
        "draw": "Take up that weapon. If you have moved, you may fumble it.",
        "ready_weapons": "Get your weapons back in hand.",
        "toggle_mask": "Put the gas mask on, or take it off.",
        "take": "Pick it up, or take it from your pack.",
        "attack_wall": "Try to break through the wall or door.",
        "attack_lock": "Try to break the lock, which opens the door.",
        "attack_floor": "Attack the safe, slime or tripwire there.",
        "shoot_safe_once": "One careful shot at the safe.",
        "shoot_distant_lock": "Shoot at the lock of the nearest door in sight that is on that side of its square.",
        "shoot_distant_safe": "Fire a volley at the nearest safe in sight. Too much damage wrecks the treasure.",
        "shoot_distant_safe_once": "One careful shot at the nearest safe in sight.",
        "unlock": "Use the key or lockpicks on the door.",
        "unlock_safe": "Use the key or lockpicks on the safe.",
        "crack_safe": "Try to work out the combination.",
        "build_trap": "Set a booby trap here.",
        "disarm_trap": "Make the trap here harmless.",
        "treat_self": "Give yourself first aid.",
        "treat": "Give first aid.",
        "haul": "Pull your teammate out.",
        "exit": "Leave with the treasure.",
        "teleport_out": "Leave the battlefield.",
    }
)


def chance(view: World, me: int, action: int) -> float | None:
    """Of each shot or blow with the weapon in hand, if the target takes no active defence and nothing jams."""
    verb = actions.VERB[action]
    if not actions.FIRE <= verb <= actions.PUNCH or verb in (actions.TRICK_SHOT, actions.SWITCH_AND_ATTACK):
        return None
    fighter, target = view.fighters[me], view.fighters[view.choices[me].foes[action - verb]]
    if verb >= actions.STRIKE:
        margin = melee_margin(fighter, items.NOTHING if verb == actions.PUNCH else melee_weapon(fighter), target)
    else:
        squares = distance(fighter.square, target.square)
        margin = threats.shot_margin(fighter, threats.loaded_ammo(fighter), target, squares)
    if verb < actions.AIM:
        margin -= PER_EXTRA_SHOT * ((verb - actions.FIRE) // FOES)
    return aimed_chance(margin) if verb in (actions.AIM, actions.AIMED_STRIKE) else hit_chance(margin)
