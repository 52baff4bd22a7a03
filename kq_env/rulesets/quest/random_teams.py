"""Random legal parties."""

import random

from kq_env.rulesets.quest.roster import FighterEntry, Roster
from kq_env.rulesets.quest.tables import FEAT_ROWS, KIND_ROWS


def random_roster(rng: random.Random, size: int) -> Roster:
    """Any kinds that fill `size` slots, each hero with one action learned."""
    entries: list[FighterEntry] = []
    while size:
        kind = rng.choice([kind for kind in KIND_ROWS if kind.slots <= size])
        learned = [rng.choice(FEAT_ROWS).name] if kind.hero else []
        entries.append(FighterEntry(name=f"{kind.name.title()} {len(entries) + 1}", kind=kind.name, learned=learned))
        size -= kind.slots
    return Roster(name="Random party", fighters=entries)
