"""KILLQUEST's tables, from the engine's own. To write them again: python tests/support/reference.py"""

from pathlib import Path

from kq_env.rulesets.killquest import tables
from kq_env.rulesets.killquest.actions import ACTIONS, DROP_ITEM, FIRE
from kq_env.rulesets.killquest.gear import items, prices
from kq_env.rulesets.killquest.gear.prices import dollars
from kq_env.rulesets.killquest.hints import HINTS
from kq_env.rulesets.killquest.roster import WEAPON_SKILLS
from kq_env.rulesets.killquest.state import SKILL_NAMES
from kq_env.rulesets.killquest.zone.furnishing import DARK_AREAS, FEATURE_ROWS

PAGE = Path(__file__).parents[2] / "docs" / "rules" / "killquest-tables.md"
ROOM = {
    tables.RIFLE: "rifle",
    tables.GEAR: "one item",
    tables.CLOTHING: "worn",
    tables.LOOSE: "none",
    tables.BURDEN: "hands",
}
PRICED_BY = {items.ARMOUR: " or more", items.TOOL_KIT: " for each +1", items.ROPE: " a foot", items.STRING: " a foot"}


def table(heads, rows):
    lines = [f"| {' | '.join(map(str, row))} |" for row in (heads, *rows)]
    return "\n".join([lines[0], "|---" * len(heads) + "|", *lines[1:]])


def factor(count, sides, plus):
    dice = f"{count if count > 1 else ''}d{sides}"
    return f"({dice} + {plus})" if plus else dice


def damage(kind):
    if not kind.dice:
        return ""
    first = factor(kind.dice, kind.sides, kind.plus)
    return (
        f"{first} x {factor(kind.times_dice, kind.times_sides, kind.times_plus)}" if kind.times_dice else f"+ {first}"
    )


def guns():
    def row(kind):
        modes = ", or ".join([str(kind.shots)] * bool(kind.shots) + ["a burst"] * kind.bursts)
        jams = ", ".join(str(face + 1) for face in range(kind.jam)) or "never"
        room = "pistol" if kind.bulk == tables.PISTOL else "rifle"
        figures = (kind.holds, kind.range, damage(kind), modes, jams, kind.strength, kind.hands, room)
        return kind.rule, f"`{kind.name}`", dollars(kind.price), *figures

    heads = ("ID", "Gun", "Price", "Holds", "Range", "Damage", "Shots", "Jams on double", "STR", "Hands", "Room")
    return table(heads, map(row, tables.KINDS[1 : items.LAW]))


def ammunition():
    rows = [
        (f"`{ammo}`", *(dollars(prices.round_price(gun, ammo)) for gun in (".45 auto", "m-1")))
        for ammo in items.AMMO_NAMES
    ]
    return table(("Type", "A pistol round", "A rifle round"), rows)


def gear():
    def row(index):
        kind = tables.KINDS[index]
        unpriced = "see above" if index == items.ROUNDS else "not for sale"
        price = dollars(kind.price) + PRICED_BY.get(index, "") if kind.price else unpriced
        harm = damage(kind) + " stun" * (index == items.TASER)
        return f"`{kind.name}`", price, harm, ROOM[kind.bulk], "yes" * kind.metal, kind.rule

    return table(("Item", "Price", "Damage", "Room", "Metal", "Rule"), map(row, range(items.LAW, len(tables.KINDS))))


def training():
    skills = {}
    for name in SKILL_NAMES + WEAPON_SKILLS:
        skills.setdefault(prices.skill_price(name), []).append(f"`{name}`")
    stats = table(("Stat", "A point"), [(f"`{name}`", dollars(price)) for name, price in prices.STAT_PRICES.items()])
    return (
        stats
        + "\n\n"
        + table(("A level", "Skills"), [(dollars(price), ", ".join(skills[price])) for price in sorted(skills)])
    )


def features():
    def row(index, feature):
        drawn = (
            f"`{chr(feature.letter)}` {'on an edge' if index < DARK_AREAS else 'in a square'}"
            if feature.letter
            else "`D` in an outer wall"
        )
        return feature.meaning, f"`{feature.key}`", drawn, "yes" * feature.hidden

    return table(
        ("Feature", "Key in `[features]`", "Drawn as", "Hidden"), [row(*each) for each in enumerate(FEATURE_ROWS)]
    )


def actions():
    def row(verb, name):
        numbers = [number for number, each in enumerate(ACTIONS.verbs) if each == verb]
        ends = dict.fromkeys((numbers[0], numbers[-1]))
        step = "either" if not verb else "move" if verb < FIRE or verb == DROP_ITEM else "combat move"
        says = "Walk or run to that square." if name == "move" else HINTS[name].replace(", each at these odds", "")
        return " to ".join(map(str, ends)), " to ".join(f"`{ACTIONS.names[end]}`" for end in ends), step, says

    return table(("Numbers", "Names", "Step", "Does"), [row(*each) for each in ACTIONS.verb_names.items()])


def page():
    sections = {
        "Guns": guns,
        "Ammunition": ammunition,
        "Gear": gear,
        "Stats and skills": training,
        "Features": features,
        "Actions": actions,
    }
    opening = (
        "# KILLQUEST's tables\n\n"
        "`python tests/support/reference.py` writes this page from the engine's own tables.\n"
        "The figures are the book's, except where the [rules](killquest.md) give a ruling.\n"
        "Names are as a [roster](../rosters.md) spells them."
    )
    return "\n\n".join([opening, *(f"## {title}\n\n{body()}" for title, body in sections.items())]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
