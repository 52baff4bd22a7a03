"""Quest's roster and scenario files."""

import random
from collections.abc import Iterator, Sequence
from typing import Annotated

from pydantic import Field

from kq_env.arena.state import ALIVE, MAX_FIGHTERS
from kq_env.rulesets.quest.state import Warrior
from kq_env.rulesets.quest.tables import DIFFICULTY_PER_BONUS, FEAT_ROWS, HERO_XP, KIND_ROWS, XP_PER_DIFFICULTY, Kind
from kq_env.rulesets.schema import FighterEntry, Roster, ScenarioFile, one_of

KINDS_BY_NAME = {kind.name: kind for kind in KIND_ROWS}
FEATS_BY_NAME = {feat.name: feat for feat in FEAT_ROWS}


class WarriorEntry(FighterEntry):
    kind: Annotated[str, one_of("kind", KINDS_BY_NAME)] = "knight"
    learned: Sequence[Annotated[str, one_of("combat action", FEATS_BY_NAME)]] = ()

    @property
    def row(self) -> Kind:
        return KINDS_BY_NAME[self.kind]

    @property
    def xp(self) -> int:
        """QST-15: the cost of what is learned."""
        return sum(FEATS_BY_NAME[name].difficulty * XP_PER_DIFFICULTY for name in set(self.learned))


class Party(Roster):
    ruleset: str = "quest"
    fighters: Sequence[WarriorEntry] = Field(min_length=1, max_length=MAX_FIGHTERS - 1)


class QuestScenario(ScenarioFile):
    decapitate_anyone: bool = False  # switches QST-H4 off


def warrior_of(entry: WarriorEntry) -> Warrior:
    """QST-15: each action learned raises its attribute. QST-H10: a hero has a potion."""
    kind, warrior = entry.row, Warrior()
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


def party_faults(party: Party, scenario: ScenarioFile | None) -> Iterator[str]:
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


def random_party(rng: random.Random, size: int) -> Party:
    """Any kinds that fill `size` slots, each hero with one action learned."""
    entries: list[WarriorEntry] = []
    while size:
        kind = rng.choice([kind for kind in KIND_ROWS if kind.slots <= size])
        learned = [rng.choice(FEAT_ROWS).name] if kind.hero else []
        entries.append(WarriorEntry(name=f"{kind.name.title()} {len(entries) + 1}", kind=kind.name, learned=learned))
        size -= kind.slots
    return Party(name="Random party", fighters=entries)
