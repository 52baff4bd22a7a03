import functools
from fractions import Fraction

import pytest

from kq_env.rulesets.killsplosion.attacks import attack
from kq_env.rulesets.killsplosion.tables import HEADSHOT, PLAIN
from kq_env.rulesets.killsplosion.wounds import give_first_aid
from support.dice import mean
from support.killsplosion import FOURTEEN, HIT, duel


def shot(position, cover=None):
    """Bob's wounds after one more pistol hit of 14."""
    position.play(**{"Bob": f"take_hits_on_{cover}"} if cover else {})
    position.round(HIT, *FOURTEEN, Ann="attack_enemy_0")
    fresh = duel_hp()
    return {location: hp for location, hp in position.hp("Bob").items() if hp != fresh[location]}


@functools.cache
def duel_hp():
    return duel().hp("Bob")


def sure_hit(position, deed, result):
    """The odds of `result()` over the damage dice alone: Bob shows off, so no d20 is rolled."""
    position["Bob"].action = position.ruleset.actions.names.index("show_off_enemy_0")
    return position.chances(lambda: attack(position.game, 0, 1, deed), result)


@pytest.mark.covers("KS-16", "KS-H4")
def test_the_defenders_order_stands_and_overflow_goes_to_the_chest():
    position = duel()
    assert shot(position) == {"chest": 36}
    assert shot(position, "arms") == {"chest": 32, "left arm": 0}
    assert shot(position) == {"chest": 28, "left arm": 0, "right arm": 0}
    assert shot(position) == {"chest": 14, "left arm": 0, "right arm": 0}


@pytest.mark.covers("KS-H4")
def test_the_weaker_limb_of_a_pair_goes_first():
    assert shot(duel().injure("Bob", right_leg=3), "legs") == {"chest": 39, "right leg": 0}


@pytest.mark.covers("KS-21", "KS-H4")
def test_check_8_kevlar_stops_ten_and_is_gone():
    position = duel(bob=["kevlar"])
    assert (shot(position), position["Bob"].kevlar) == ({"chest": 46}, 0)
    assert shot(position) == {"chest": 32}


@pytest.mark.covers("KS-21", "KS-H4")
def test_kevlar_takes_overflow_a_little_at_a_time():
    position = duel(bob=["kevlar"])
    assert (shot(position, "legs"), position["Bob"].kevlar) == ({"left leg": 0}, 6)


@pytest.mark.covers("KS-H5")
def test_ruined_arms_spoil_the_aim_and_ruined_legs_the_defence():
    assert duel().injure("Ann", left_arm=0, right_arm=0).hit_chance("attack_enemy_0") == 13 - 4
    assert duel().injure("Bob", left_leg=0).hit_chance("attack_enemy_0") == 13 + 1


@pytest.mark.covers("KS-H1", "KS-H5")
@pytest.mark.parametrize(("legs", "squares"), [({}, 3), ({"left_leg": 0}, 2), ({"left_leg": 0, "right_leg": 0}, 1)])
def test_each_ruined_leg_costs_a_square(legs, squares):
    legal = duel("1.......2").injure("Ann", **legs).play().legal("Ann")
    assert legal == {"wait", *(f"move_e{step + 1}" for step in range(squares))}


@pytest.mark.covers("KS-H5")
def test_a_ruined_groin_costs_one_round():
    position = duel()
    shot(position, "groin")
    assert position.play().legal("Bob") == {"wait"}
    position.round(HIT, *FOURTEEN, Ann="attack_enemy_0")
    assert "attack_enemy_0" in position.actions("Bob")


@pytest.mark.covers("KS-H1", "KS-H5")
def test_a_ruined_chest_kills_before_its_owner_can_answer():
    position = duel().injure("Bob", chest=14)
    assert position.round(HIT, *FOURTEEN, Ann="attack_enemy_0", Bob="attack_enemy_0").game.outcome == 0


@pytest.mark.covers("KS-H3", "KS-H4")
def test_check_10_a_pistol_hit_ruins_a_fresh_limb():
    position = duel().play(Bob="take_hits_on_arms")
    assert sure_hit(position, PLAIN, lambda: position.hp("Bob")["left arm"])[0] == Fraction(65, 72)


@pytest.mark.covers("KS-16", "KS-H5", "KS-H10")
def test_check_11_a_headshot_kills_whatever_the_order():
    position = duel(bob=["kevlar"], ann_has={"signature": "headshot"}).play(Bob="take_hits_on_arms")
    hits = Fraction(position.hit_chance("headshot_enemy_0"), 20)
    dies = sure_hit(position, HEADSHOT, lambda: position["Bob"].status != position["Ann"].status)[True]
    assert hits * dies == Fraction(7, 288)


@pytest.mark.covers("KS-H3")
def test_check_12_mean_pistol_hits_to_remove_fifty():
    position = duel()
    damage = sure_hit(position, PLAIN, lambda: 50 - position.hp("Bob")["chest"])

    @functools.cache
    def hits(hp):
        return 0 if hp <= 0 else 1 + sum(chance * hits(hp - each) for each, chance in damage.items())

    assert float(hits(50)) == pytest.approx(4.0718, abs=5e-5)


@pytest.mark.covers("KS-20")
def test_check_7_first_aid_heals_fourteen_on_average():
    position = duel(ann=["first aid kit"]).injure("Ann", chest=1)
    assert mean(position.chances(lambda: give_first_aid(position.game, 0), lambda: position["Ann"].hp[1] - 1)) == 14


@pytest.mark.covers("KS-20", "KS-H5")
def test_first_aid_heals_chest_then_head_and_works_once():
    position = duel(ann=["first aid kit"])
    assert "first_aid" not in position.actions("Ann")
    position.injure("Ann", chest=40, head=5, groin=1).round(*FOURTEEN, Ann="first_aid")
    assert list(position["Ann"].hp)[:3] == [9, 50, 1]
    assert "first_aid" not in position.actions("Ann")


@pytest.mark.covers("KS-H1")
def test_the_fire_burns_the_chest_past_kevlar_and_orders():
    position = duel(bob=["kevlar"], fire=True, fire_round=1).play(Bob="take_hits_on_arms").round(*FOURTEEN * 2)
    assert (position.hp("Bob")["chest"], position["Bob"].kevlar) == (36, 10)
