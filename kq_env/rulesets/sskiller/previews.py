"""For people playing: what an action would do here and now, and why another is not on offer."""

from kq_env.arena.board import inner_doors
from kq_env.rulesets.base import Preview
from kq_env.rulesets.sskiller.actions import DEED, FIRST_TRAINED, SKILL_OF_DEED
from kq_env.rulesets.sskiller.attacks import can_attack
from kq_env.rulesets.sskiller.locks import can_pick
from kq_env.rulesets.sskiller.state import World
from kq_env.rulesets.sskiller.tables import ATTACK_ROWS, CURE_SELF, KILL_XP, NO_DEED, PICK, SKILL_NAMES, STUN

DEED_HINTS = {
    "sword": "Swing at an enemy next to you: roll your Swords or less on three dice.",
    "charge": "Run up to 3 squares and swing, at half skill.",
    "bow": "Shoot up to 8 squares; at half skill beyond 4, or with an enemy next to you.",
    "stun": "Cast Stun Bolt, at double Magic: the enemy loses its next round, and is far easier to hit.",
    "cure_self": "Cast Cure Wound on yourself.",
    "cure": "Cast Cure Wound on a teammate next to you.",
    "pick": "Try the lock of the door beside you. You have as many tries as your DEX.",
}


def preview(view: World, me: int, action: int) -> Preview:
    hero, deed = view.fighters[me], int(DEED[action])
    if deed == NO_DEED:
        return Preview()
    name, hint = list(DEED_HINTS.items())[deed]
    odds = "to open" if deed == PICK else "to cure" if deed >= CURE_SELF else ""
    if STUN <= deed < PICK:
        hint += f" It uses 1 of {hero.castings} castings."
    if action < FIRST_TRAINED:
        return Preview(hint=hint, odds=odds)
    skill, level = SKILL_NAMES[SKILL_OF_DEED[deed]].capitalize(), hero.skills[SKILL_OF_DEED[deed]]
    price = f"First spend {level} of {hero.xp} XP to raise {skill} to {level + 1} for good."
    return Preview(f"Train, then {name.replace('_', ' ')}", f"{price} {hint}", odds=odds)


def why_not(view: World, me: int) -> dict[str, str]:
    hero, choices = view.fighters[me], view.choices[me]
    if hero.stunned:
        return {"Act": "Stunned for this round."}
    reasons = {} if hero.sees else {"Attack": "No enemy is in this hero's sight."}
    for deed, row in enumerate(ATTACK_ROWS if hero.sees else ()):
        if deed == STUN and not hero.castings:
            continue
        if not any(can_attack(view, me, deed, choices.foes[slot]) for slot in range(choices.foe_count)):
            reasons[row.name.capitalize()] = f"No enemy is within its range of {row.reach}."
    if not hero.castings:
        reasons["Spells"] = "No castings are left in this life."
    if hero.xp < min(hero.skills):
        reasons["Train"] = (
            f"A level costs the skill's present value, and {hero.xp} XP are saved. A kill earns {KILL_XP}."
        )
    if inner_doors(view, hero.square) and not any(can_pick(view, hero, side) for side in range(4)):
        reasons["Pick"] = "This hero's tries at the lock are used up."
    return reasons
