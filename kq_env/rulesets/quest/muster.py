"""Turn a roster into fighter records and sheets, and say why one is not legal."""

from collections.abc import Iterator

from kq_env.arena.state import ALIVE
from kq_env.rulesets.quest.roster import FighterEntry, Roster
from kq_env.rulesets.quest.state import Fighter
from kq_env.rulesets.quest.tables import DIFFICULTY_PER_BONUS, FEAT_ROWS, HERO_XP, KIND_ROWS
from kq_env.rulesets.schema import ScenarioFile


def fighter_of(entry: FighterEntry) -> Fighter:
    """QST-15: each action learned raises its attribute. QST-H10: a hero has a potion."""
    kind, warrior = entry.row, Fighter()
    warrior.status, warrior.kind, warrior.health = ALIVE, KIND_ROWS.index(kind), kind.health
    warrior.strength, warrior.agility = kind.strength, kind.agility
    warrior.weapon, warrior.cuirass, warrior.potion = kind.weapon, kind.cuirass, kind.hero
    for index, feat in enumerate(FEAT_ROWS):
        if feat.name in entry.learned:
            warrior.learned |= 1 << index
            if feat.agile:
                warrior.agility += feat.difficulty // DIFFICULTY_PER_BONUS
            else:
                warrior.strength += feat.difficulty // DIFFICULTY_PER_BONUS
    warrior.initiative = 10 + warrior.agility  # a middling roll, until a game makes its own
    return warrior


def roster_faults(party: Roster, scenario: ScenarioFile | None) -> Iterator[str]:
    """QST-H10: only heroes learn, and within their XP. A giant takes two of a scenario's places."""
    for entry in party.fighters:
        if len(set(entry.learned)) < len(entry.learned):
            yield f"{entry.name}: learned: an action is listed twice"
        if entry.learned and not entry.row.hero:
            yield f"{entry.name}: learned: only heroes have XP, and the {entry.kind} is a monster"
        elif entry.xp > HERO_XP:
            yield f"{entry.name}: learned: costs {entry.xp} XP, and a hero has {HERO_XP}"
    if scenario:
        slots = sum(entry.row.slots for entry in party.fighters)
        room = max(team.size or scenario.team_size for team in scenario.teams)
        if slots > room:
            yield f"fighters: they take {slots} slots (a giant takes two), and the scenario's team_size is {room}"
