"""Every figure in values.json, worked out from the rulebook, against every way that the engine's dice can fall."""

import json
from collections import Counter
from fractions import Fraction
from functools import partial
from pathlib import Path
from unittest import mock

import pytest

from kq_env.arena import dice
from kq_env.arena.grid import square_at
from kq_env.arena.state import DEAD, NOBODY
from kq_env.interchange.narration import events_of
from kq_env.rulesets.killquest import events, stats, tables, victory
from kq_env.rulesets.killquest.fighting import blasts, grenades, melee, shooting, wounds
from kq_env.rulesets.killquest.gear import carrying, items
from kq_env.rulesets.killquest.state import STAT_NAMES
from kq_env.rulesets.killquest.zone import hazards
from support.dice import LARGEST_DIE, loaded, mean, odds
from support.killquest import SPOTTED, TWO_BENDS, WALLED, Zone, ann, blind, bob, faults, gear, row, sheet, who

CASES = json.loads(Path(__file__).with_name("values.json").read_text(encoding="utf-8"))["cases"]
STANCES = {"go_flat": "go_flat", "dive": "dive_east", "dodge": "dodge", None: "wait"}


def stats_of(given):
    return {name: given[name.upper()] for name in STAT_NAMES if name.upper() in given}


def price(*lines, **keys):
    return Fraction(str(sheet(*lines, **keys)["price"]))


def chance(chances, holds):
    return sum(share for result, share in chances.items() if holds(result))


def spread(chances, name="{}"):
    return {name.format("mean"): mean(chances), name.format("min"): min(chances), name.format("max"): max(chances)}


def outcomes(zone, play, read):
    """The odds of `read()` after `play()`. `zone.events` then holds only what was just played."""
    restore = zone.save()

    def experiment():
        restore()
        zone.game.event_count = 0
        play()
        zone.events[:] = events_of(zone.ruleset, zone.game)
        return read()

    chances = odds(experiment)
    restore()
    return chances


def first_roll(zone, passed, **declared):
    """The chance that a step's first two dice pass, and the highest roll that fails. Later dice show 1."""
    faces = []

    def play():
        faces.clear()
        every_way = dice._draw

        def draw(state, sides):
            if sides > LARGEST_DIE:
                return every_way(state, sides)
            faces.append(every_way(state, sides) if len(faces) < 2 else 0)
            return faces[-1]

        with mock.patch.object(dice, "_draw", draw):
            zone.play(**declared)

    chances = outcomes(zone, play, lambda: (bool(passed()), sum(faces) + 2))
    failing = [roll for success, roll in chances if not success]
    return chance(chances, lambda result: result[0]), max(failing, default=None)


def hits(zone):
    return sum(damage != events.MISS for damage in zone.all("rolled", "damage"))


def leave_one_round(zone):
    """The volley can still be declared, but only its first bullet is there to be rolled for."""
    for index, held in enumerate(zone.kit("Ann")):
        held.amount = int(index == 0)


def harm(zone, **declared):
    return outcomes(zone, lambda: zone.play(**declared), lambda: zone.last("hurt", "damage"))


def character(given):
    build = stats_of(given)
    zone = Zone("12", who("Ann", **build), bob())
    fists = odds(lambda: melee.blow_damage(zone.game, zone["Ann"], items.NOTHING))
    return (
        sheet(**build)
        | spread(fists, "fist_{}")
        | {
            "size_modifier": Zone("12", bob(".22 pistol") | {"name": "Ann"}, who("Bob", **build)).defence() - 10,
            "skill_slots": max(levels for levels in range(9) if "skills" not in faults(dodge=levels, **build)),
            "belt_rounds": carrying.belt_rounds(zone["Ann"]),
        }
    )


def prices(given):
    if "item" in given:
        return {f"siz_{siz}": price(given["item"], siz=siz) - price(siz=siz) for siz in given["SIZ"]}
    if "gun" in given:
        guns = gear(given["gun"], count=given["guns"], rounds=given["rounds"], ammo=given["ammo"])
        skills = {given["gun"]: given["weapon_levels"], "two weapons": int(given["two_weapons"])}
        return {
            "dollars": price(guns, gear("speed loader", count=given["speed_loaders"]), skills=skills, **stats_of(given))
        }
    return {
        f"{name}_{ammo}": price(gear("rounds", gun=gun, rounds=given["rounds"], ammo=ammo))
        for name, gun in (("pistol", ".45 auto"), ("rifle", "m-16"))
        for ammo in ("plain", "dumdum", "glaser", "teflon")
    }


def self_destruct(given):
    rigged = gear(given["weapon"], rounds=0, self_destruct=True)
    zone = Zone(["12"], ann(rigged), bob()).move(Ann="drop").act(Bob="take_45_auto")
    return {"price": price(rigged), "damage": zone.last("hurt", "damage")}


def missile(given):
    squares, moved, shots = given["distance"], given.get("squares_moved", 0), given.get("shots", 1)
    levels, pair = given.get("weapon_levels", 0), "second_gun_shots" in given
    gun = ".45 auto" if pair else ".22 pistol" if squares <= 6 else "m-1"
    arms = gear(gun, count=1 + pair, ammo=given.get("ammo", "plain"))
    shooter = ann(arms, str=10, dex=given["attack"] - levels, skills={gun: levels, "two weapons": 1})
    target = bob(*["riot shield"] * given.get("shield", 0), str=20, dex=20, siz=given.get("SIZ", 9))
    zone = Zone("1" + "." * (squares + moved - 1) + "2.", shooter, target)
    zone.move(Bob=f"move_w{moved}" if moved else "wait")
    declared = {"Ann": f"fire_{shots}_enemy_0", "Bob": STANCES[given.get("move")]}
    leave_one_round(zone)
    p_hit, _ = first_roll(zone, lambda: hits(zone), **declared)
    attack, roll, defence = zone.act(then=6, **declared).last("rolled", "attack", "roll", "defence")
    return {"defence": defence, "max_attack": attack + roll, "p_hit": p_hit}


def aim(given):
    zone = Zone("1...2", ann(given["weapon"], str=10, dex=given["attack"]), bob())
    assert zone.defence() == given["defence"]

    def shots():
        return outcomes(
            zone, lambda: shooting.fire(zone.game, 0, 1, events.AIMED, 1), lambda: zone.last("rolled", "damage")
        )

    with mock.patch.object(shooting, "bullet_damage", lambda *_: 0):
        p_hit = shots()[0]
    with mock.patch.object(shooting, "pull_trigger", lambda *_: 99):
        return {"p_hit": p_hit, "mean_on_hit": mean(shots())}


def melee_attack(given):
    zone = Zone(["12"], ann(str=given["STR"]), bob(dex=given["target_DEX"])).until(1)
    p_hit, failing = first_roll(zone, lambda: hits(zone), Ann="strike_enemy_0", Bob=given["move"])
    return {"p_hit": p_hit, "defence": given["STR"] + failing}


def volley(given):
    """Too many dice to try every way. So: the odds of one bullet, and then each place at which a jam can come."""
    burst = given["shots"] == "burst"
    action = "burst_enemy_0" if burst else f"fire_{given['shots']}_enemy_0"
    zone = Zone("1...2", ann(given["weapon"], str=10, dex=given["attack"]), bob(dodge=10 * burst)).until(1)
    assert zone.amounts("Ann", given["weapon"]) == [given["loaded"]]
    sizes = odds(lambda: shooting.roll_burst(zone.game, zone.kit("Ann")[0])) if burst else {given["shots"]: 1}
    restore = zone.save()
    leave_one_round(zone)
    with mock.patch.object(shooting, "roll_burst", lambda *_: 1):
        p_jam, _ = first_roll(zone, lambda: zone.happened("jammed"), Ann=action)
        p_hit, failing = first_roll(zone, lambda: hits(zone), Ann=action)
    assert given["attack"] + failing == given["final_defence"]
    rolled, jammed = Counter(), 0
    for size, share in sizes.items():
        for clean in range(size + 1):
            restore()
            zone.events.clear()
            with mock.patch.object(shooting, "roll_burst", return_value=size):
                zone.act(*(1, 2) * clean, *(1, 1) * (clean < size), Ann=action)
            ways = share * (1 - p_jam) ** clean * (p_jam if clean < size else 1)
            rolled[len(zone.happened("rolled"))] += ways
            jammed += ways * len(zone.happened("jammed"))
    if_clean = p_hit / (1 - p_jam)
    return {
        "p_jam_per_shot": p_jam,
        "p_jam_in_volley": jammed,
        "mean_hits": mean(rolled) * if_clean,
        "p_any_hit": sum(share * (1 - (1 - if_clean) ** bullets) for bullets, share in rolled.items()),
    }


def damage(given):
    worn = given.get("armour", False)

    def bullets(ammo, armoured=worn):
        zone = Zone("12", ann(gear(given["weapon"], ammo=ammo)), bob())
        gun = zone.kit("Ann")[0]
        return odds(lambda: shooting.bullet_damage(zone.game, gun, armoured))

    plain = bullets("plain")
    return (
        spread(plain)
        | spread(bullets("dum-dum"), "dumdum_{}")
        | spread(bullets("teflon", True), "teflon_vs_armour_{}")
        | {
            "p_zero": plain[0],
            "p_at_least_11": chance(plain, lambda points: points >= 11),
        }
    )


def melee_damage(given):
    zone, figures = Zone("12", ann(str=given["STR"]), bob()), {}
    for weapon in ("knife", "brass knuckles", "nightstick"):
        blows = odds(partial(melee.blow_damage, zone.game, zone["Ann"], tables.NAMES.index(weapon)))
        figures |= spread(blows, weapon.split()[-1] + "_{}")
    return figures


def stun(given):
    def p_lose_turn(zone):
        return outcomes(
            zone, lambda: wounds.stun(zone.game, 1, wounds.roll_stun(zone.game)), lambda: zone["Bob"].lost_move
        )[True]

    return {f"p_lose_turn_con_{con}": p_lose_turn(Zone("12", ann(), bob(con=con))) for con in given["CON"]}


def grenade_throw(given):
    thrower = ann("explosive grenade", **stats_of(given))
    if given["in_sight"]:
        zone = Zone("1" + "." * (given["distance"] - 1) + "2", thrower, bob())
    else:
        zone = Zone(SPOTTED, [thrower, who("Cat")], bob())
    assert sum(zone.where("Bob")) == given["distance"]
    with mock.patch.object(grenades, "fumbles", return_value=False):
        p_hit, failing = first_roll(
            zone.until(1),
            lambda: tuple(zone.last("landed", "square")) == zone.where("Bob"),
            Ann="throw_explosive_enemy_0",
        )
    return {"p_hit": p_hit, "defence": given["DEX"] + failing}


def blast(given):
    def at(squares, *armour):
        zone, kind = Zone("1.......2", ann(*armour, con=40), bob()), tables.NAMES.index(given["weapon"])
        with mock.patch.object(blasts, "_wreck", lambda *_: None):
            return outcomes(
                zone,
                lambda: blasts.explode(zone.game, kind, square_at(squares, 0), NOBODY),
                lambda: sum(zone.all("hurt", "damage")),
            )

    if given["distance"] == 0:
        return spread(at(0))
    figures = {}
    for squares in given["distance"]:
        figures |= spread(at(squares), f"{{}}_at_{squares}") | spread(
            at(squares, "body armour"), f"armour_{{}}_at_{squares}"
        )
    return figures


def grenade_return(given):
    zone = Zone("1.2", ann("explosive grenade", **stats_of(given)), bob())
    zone.act(then=1, Ann="throw_explosive_here")
    returned, restore = [], zone.save()

    def experiment():
        restore()
        grenades.throw_back(zone.game, 0)
        return returned.pop()

    with mock.patch.multiple(
        grenades, _hurl=lambda *_: returned.append(True), explode=lambda *_: returned.append(False)
    ):
        return {"p_both_rolls": odds(experiment)[True]}


def fumble(given):
    def p_pass(count, luck):
        zone = Zone("12", ann(luck=luck), bob())
        return odds(lambda: stats.fumbles(zone.game, 0, count))[False]

    return {f"p_pass_{count}d6_luck_{luck}": p_pass(count, luck) for count in (2, 3) for luck in given["LUCK"]}


def treasure(given):
    zone = Zone("12")
    values = odds(lambda: victory.treasure_value(zone.game))
    return spread(values) | {"p_at_least_3000": chance(values, lambda dollars: dollars >= 3000)}


def passing(zone, score, passed, action):
    p_pass, failing = first_roll(zone, passed, Ann=action)
    return {"p_pass": p_pass, "target": score + failing}


def lockpick(given):
    zone = Zone(row("| 1 D 2 |"), ann("lockpicks", dex=given["DEX"]), bob()).until(1)
    return passing(zone, given["DEX"], lambda: zone.sees("Ann", "Bob"), "unlock_east")


def safe(given):
    zone = Zone(["1v", "2"], ann(iq=given["IQ"]), bob()).until(1)
    return passing(zone, given["IQ"], lambda: zone.lying(0, 0), "crack_safe")


def perception(given):
    zone = blind(["1", ".", ".", "*p", "2"], ann(iq=given["IQ"], attentiveness=given["levels"]), bob(iq=1))
    return passing(zone, given["IQ"] + given["levels"], lambda: zone.known("Ann", given["distance"], 0).floor, "wait")


def trick_shot(given):
    shooter = ann(".22 pistol", dex=given["DEX"], trick_shooting=given["levels"])
    zone = Zone(TWO_BENDS, [shooter, who("Cat")], bob()).until(1)
    return passing(zone, given["DEX"] + given["levels"], lambda: zone.happened("rolled"), "trick_shot_enemy_0")


def pit_leap(given):
    zone = Zone("1p.2", ann(dex=1, **stats_of(given)), bob(iq=1))
    return passing(zone, given["STR"] - given["SIZ"] // 4, lambda: zone.where("Ann") == (2, 0), "move_e2")


def climb(given):
    zone = Zone(WALLED, ann(str=given["STR"], climbing=1), bob(), sky="open")
    return passing(zone, given["STR"], lambda: zone["Ann"].height == given["feet"], "climb_10_south")


def shoot_lock(given):
    zone = Zone(row("| 1 D 2 |"), ann(gear(given["weapon"], rounds=given["hits"]), str=10), bob()).until(1)
    with mock.patch("kq_env.rulesets.killquest.zone.demolition.pull_trigger", return_value=7):
        return {
            "p_break": outcomes(zone, lambda: zone.play(Ann="attack_lock_east"), lambda: zone.sees("Ann", "Bob"))[True]
        }


def slime(given):
    zone = Zone("1s.2", ann(str=given["STR"]), bob(iq=1)).move(Ann="move_e1").until(0)
    p_escape, _ = first_roll(zone, lambda: not zone["Ann"].slimed, Ann="move_e1")
    zone.events.clear()
    while zone["Ann"].status != DEAD:
        zone.move(then=1)
    return {"p_escape": p_escape, "p_death": (1 - p_escape) ** len(zone.happened("tested"))}


def fall(given):
    build = stats_of(given)
    zone, landed = blind(["1p", "2"], who("Ann", **build), bob()), []
    with mock.patch.multiple(hazards, give_away=lambda *_: None, land=lambda *args: landed.append(args[2])):
        pit = odds(lambda: hazards._fall_into_pit(zone.game, 0) or landed.pop())

    def after_landing(read, **skills):
        zone = Zone("12", who("Ann", **build, **skills), bob())
        return sum(
            share * mean(outcomes(zone, lambda points=points: hazards.land(zone.game, 0, points), lambda: read(zone)))
            for points, share in pit.items()
        )

    wall = Zone(WALLED, who("Ann", **build, climbing=1), bob(), sky="open").move(1, 1, Ann="climb_10_south")
    return spread(pit) | {
        "ledge": wall.lost("Ann"),
        "pit_mean": after_landing(lambda zone: zone.last("hurt", "damage")),
        "p_pit_kills": after_landing(lambda zone: zone["Ann"].status == DEAD),
        "pit_mean_acrobat": after_landing(lambda zone: zone.last("hurt", "damage"), acrobat=1),
    }


def crash(given):
    zone = Zone("1.2", ann(str=20, dex=20), bob())
    assert zone["Ann"].run == given["run"]
    return spread(harm(zone, Ann="run_east"))


def hazard(given):
    with loaded(then=1):
        zones = {
            name: Zone(drawing, ann(iq=1, con=40), bob(iq=1))
            for name, drawing in (("trap", "1x.2"), ("fire", row("| 1 f     2 |")), ("tacks", "1t.2"))
        }
    return {
        key: value
        for name, zone in zones.items()
        for key, value in spread(harm(zone, Ann="move_e1"), name + "_{}").items()
    }


BY_KIND = {
    "character": character,
    "price": prices,
    "self_destruct": self_destruct,
    "missile": missile,
    "aim": aim,
    "melee": melee_attack,
    "volley": volley,
    "damage": damage,
    "melee_damage": melee_damage,
    "stun": stun,
    "grenade_throw": grenade_throw,
    "blast": blast,
    "treasure": treasure,
    "object": shoot_lock,
    "fall": fall,
    "crash": crash,
    "hazard": hazard,
}
CHECKS = {
    "grenade-return": grenade_return,
    "fumble": fumble,
    "lockpick-base": lockpick,
    "safe-base": safe,
    "perception-dark": perception,
    "trick-shot": trick_shot,
    "pit-leap": pit_leap,
    "climb": climb,
    "slime": slime,
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_engine_rolls_what_the_rulebook_says(case):
    found = (CHECKS[case["id"]] if case["kind"] == "check" else BY_KIND[case["kind"]])(case["inputs"])
    assert {key: found[key] for key in case["expected"]} == {
        key: Fraction(value) for key, value in case["expected"].items()
    }
