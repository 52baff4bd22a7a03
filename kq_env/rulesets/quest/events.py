"""What Quest's fights are told in."""

from kq_env.arena.events import EventTable
from kq_env.rulesets.quest.tables import FEAT_ROWS, WEAPON_ROWS

_WEAPONS = [weapon.name for weapon in WEAPON_ROWS]
_AIMS = ("body", "elbow", "kneecap", "head", "potion", "eye", "neck")
_RESULTS = ("a miss", "a hit")

EVENTS = EventTable()
ATTACKED = EVENTS.add(
    "attacked",
    "{actor} swings {weapon} at {target}'s {aim}: {roll}{bonus:+}",
    "aim",
    "weapon",
    "roll",
    "bonus",
    aim=_AIMS,
    weapon=_WEAPONS,
)
EVADED = EVENTS.add("evaded", ", against ARMOR {armor}: {result}", "armor", "result", result=_RESULTS)
PARRIED = EVENTS.add(
    "parried", ", against a parry of {roll}{bonus:+}: {result}", "roll", "bonus", "result", result=("parried", "a hit")
)
ROLLED = EVENTS.add(
    "rolled", ", against a roll of {roll}{bonus:+}: {result}", "roll", "bonus", "result", result=_RESULTS
)
ABSORBED = EVENTS.add(
    "absorbed",
    "{target} absorbs {damage} from {actor}'s {weapon}, which leaves the cuirass at +{cuirass}",
    "weapon",
    "damage",
    "cuirass",
    weapon=_WEAPONS,
)
HURT = EVENTS.add("hurt", "{actor} takes {damage} damage and has {health} Health", "damage", "health")
STUNNED = EVENTS.add("stunned", "{actor} is stunned")
FLOORED = EVENTS.add("floored", "{actor} is knocked prone")
BLINDED = EVENTS.add("blinded", "{actor} is blinded")
SPILT = EVENTS.add("spilt", "{actor}'s potion falls and shatters")
BEHEADED = EVENTS.add("beheaded", "{actor} is decapitated")
SEVERED = EVENTS.add("severed", "{actor}'s arm is severed by the blade")
BROKE = EVENTS.add("broke", "{actor}'s {weapon} breaks", "weapon", weapon=_WEAPONS)
TRIED = EVENTS.add(
    "tried",
    "{actor} tries a {feat}: {total} against Difficulty {difficulty}, {result}",
    "feat",
    "total",
    "difficulty",
    "result",
    feat=[feat.name for feat in FEAT_ROWS],
    result=("a failure", "a success"),
)
WRESTLED = EVENTS.add("wrestled", "{actor} wrestles {target}: Strength {total} against {against}", "total", "against")
DRANK = EVENTS.add("drank", "{actor} drinks a potion and has {health} Health", "health")
OPENED = EVENTS.add("opened", "{actor} opens a door")
HALTED = EVENTS.add("halted", "{actor} is engaged before moving off")
WASTED = EVENTS.add("wasted", "{actor}'s chance has passed")
BURNED = EVENTS.add("burned", "{actor} is caught in the fire")
