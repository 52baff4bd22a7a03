"""Positions for Killsplosion."""

from kq_env.rulesets.killsplosion.tables import LOCATION_NAMES
from kq_env.rulesets.killsplosion.wounds import place_extra_hp
from support.dice import loaded, odds
from support.position import Position, hallway

HIT, MISS = 20, 1
FOURTEEN = (3, 3, 4, 4)  # on a pistol's dice


def killer(name, *gear, **keys):
    """A roster entry: 2 in every attribute, 4 in every pool, and a pistol unless other gear is given."""
    attributes = {key: keys.pop(key) for key in ("strength", "reflexes", "toughness", "senses") if key in keys}
    return {"name": name, "gear": gear or ["automatic pistol"], "attributes": attributes, **keys}


class Street(Position):
    """Everyone has a head of 20 and a chest of 50. No gun lies about unless one is asked for."""

    def __init__(self, drawing, *teams, guns=(), **keys):
        drawing = drawing if "+" in drawing else hallway(drawing)
        super().__init__(drawing, *teams, ruleset="killsplosion", guns=guns, **keys)
        for name in self.names:
            place_extra_hp(self[name], 20)
        self.refresh()

    def round(self, *faces, then=None, **declared):
        """Play to the end of a round, with turns in the order of the seats. `faces` are the dice after initiative."""
        if self.world.step == 0:
            self.play()
        living = [name for name in self.names if self[name].hp[0] and self[name].hp[1]]
        with loaded(*[20, 15, 10, 5][: len(living)], *faces, then=then):
            return self.play(**declared)

    def actions(self, name):
        """What is legal in this round's second step, moves aside."""
        if self.world.step == 0:
            self.play()
        return {action for action in self.legal(name) if not action.startswith("move")}

    def hp(self, name):
        return dict(zip(LOCATION_NAMES, self[name].hp, strict=True))

    def injure(self, name, **hp):
        for location, points in hp.items():
            self[name].hp[LOCATION_NAMES.index(location.replace("_", " "))] = points
        self.refresh()
        return self

    def chances(self, deed, result):
        """The odds of each `result()` after `deed()`, over every fall of the dice."""
        restore = self.save()

        def experiment():
            restore()
            deed()
            return result()

        chances = odds(experiment)
        restore()
        return chances

    def hit_chance(self, action):
        """How often Ann's action hits, found by playing the round with each face of her d20."""
        self.actions("Ann")
        restore, hits = self.save(), 0
        for face in range(1, 21):
            hits += self.round(face, then=1, Ann=action).happened("rolled")[-1]["result"] == "a hit"
            restore()
        return hits


def duel(squares="1..2", ann=(), bob=(), ann_has=None, bob_has=None, **keys):
    """Ann against Bob: `ann` is her gear, and `ann_has` the rest of her entry."""
    return Street(squares, [killer("Ann", *ann, **ann_has or {})], [killer("Bob", *bob, **bob_has or {})], **keys)
