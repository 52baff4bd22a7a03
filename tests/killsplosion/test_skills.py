import pytest

from kq_env.arena.hooks import worth
from kq_env.rulesets.killsplosion.signatures import settle_disputes
from support.dice import loaded
from support.killsplosion import FOURTEEN, HIT, MISS, Street, duel, killer

BLAZING, HEADSHOT = 1, 2  # bits of `signatures`
OUT_OF_SIGHT = """
+---+---+---+
| 1 | 1   2 |
+   +   +   +
|           |
+---+---+---+
"""


def chest(position, name="Bob"):
    return position.hp(name)["chest"]


def two_on_one(**bob):
    return Street("11.2", [killer("Ann", signature="guns blazing"), killer("Amy")], [killer("Bob", **bob)])


@pytest.mark.covers("KS-3", "KS-9")
def test_a_pool_opens_its_common_skills_while_its_points_last():
    position = duel(ann_has={"pool_package": "specialist", "pool_points": {"cool": 1}})
    assert position.actions("Ann") == {"wait", "attack_enemy_0", "stunt_enemy_0", "show_off_enemy_0"}
    position.round(MISS, Ann="stunt_enemy_0")
    assert position.actions("Ann") == {"wait", "attack_enemy_0", "show_off_enemy_0"}


@pytest.mark.covers("KS-H10")
@pytest.mark.parametrize(("skill", "ranks", "dice"), [("stunt", 0, 6), ("stunt", 2, 8), ("show off", 2, 6)])
def test_cool_skills_add_dice(skill, ranks, dice):
    position = duel(ann_has={"elite": [skill] * ranks})
    assert chest(position.round(HIT, *[1] * dice, Ann=f"{skill.replace(' ', '_')}_enemy_0")) == 50 - dice


@pytest.mark.covers("KS-3", "KS-6", "KS-H10")
@pytest.mark.parametrize(("before", "after"), [(0, 2), (3, 4)])
def test_showing_off_is_always_hit_and_refills_cool_once(before, after):
    position = two_on_one()
    position["Bob"].points[0] = before
    assert position.round(MISS, Bob="show_off_enemy_0")["Bob"].points[0] == before
    position.round(*FOURTEEN * 2, MISS, Ann="attack_enemy_0", Amy="attack_enemy_0", Bob="show_off_enemy_0")
    assert (chest(position), position["Bob"].points[0]) == (22, after)


@pytest.mark.covers("KS-7", "KS-H10")
@pytest.mark.parametrize(("guess", "bob"), [("spends", "stunt"), ("saves", "attack"), ("saves", "show_off")])
def test_a_right_guess_hits_harder_and_refills_cunning(guess, bob):
    position = duel(ann_has={"elite": ["outguess"]})
    position.round(*[2] * 5, MISS, Ann=f"outguess_{guess}_enemy_0", Bob=f"{bob}_enemy_0")
    assert (chest(position), position["Ann"].points[1]) == (40, 4)


@pytest.mark.covers("KS-H10")
def test_a_wrong_guess_is_a_plain_attack_that_cost_two():
    position = duel(ann_has={"elite": ["outguess"]}).round(HIT, *FOURTEEN, Ann="outguess_spends_enemy_0")
    assert (chest(position), position["Ann"].points[1]) == (36, 2)


@pytest.mark.covers("KS-8", "KS-H10")
def test_wary_makes_only_the_first_skilled_attack_plain():
    position = two_on_one()
    position.round(
        HIT, *FOURTEEN, HIT, *[1] * 6, MISS, Ann="guns_blazing_enemy_0", Amy="stunt_enemy_0", Bob="wary_enemy_0"
    )
    assert (chest(position), position["Ann"].points[0]) == (30, 0)
    assert position.round().round()["Bob"].points[2] == 2  # Common Sense never refills


@pytest.mark.covers("KS-H10")
def test_each_rank_of_wary_takes_three_off_every_hit_of_that_round():
    position = two_on_one(elite=["wary", "wary"])
    position.round(
        HIT, *FOURTEEN, HIT, 1, 1, 1, 1, MISS, Ann="attack_enemy_0", Amy="attack_enemy_0", Bob="wary_enemy_0"
    )
    assert chest(position) == 42
    assert chest(position.round(HIT, *FOURTEEN, Ann="attack_enemy_0")) == 28


@pytest.mark.covers("KS-8", "KS-H10")
def test_a_reality_check_makes_every_enemy_in_sight_plain_for_a_round():
    position = two_on_one(signature="reality check")
    position.round(
        *[HIT, *FOURTEEN] * 2, MISS, Ann="stunt_enemy_0", Amy="outguess_spends_enemy_0", Bob="reality_check_enemy_0"
    )
    assert (chest(position), position["Amy"].points[1], position["Bob"].points[2]) == (22, 2, 0)
    assert chest(position.round(HIT, *[1] * 6, Ann="stunt_enemy_0")) == 16


@pytest.mark.covers("KS-H10")
def test_guns_blazing_attacks_twice():
    position = two_on_one().round(HIT, *FOURTEEN, HIT, *FOURTEEN, Ann="guns_blazing_enemy_0")
    assert (chest(position), position["Ann"].points[0]) == (22, 0)


@pytest.mark.covers("KS-13", "KS-H10")
@pytest.mark.parametrize(
    ("package", "action", "twentieths"),
    [("balanced", "headshot", 9), ("specialist", "headshot", 11), ("specialist", "attack", 13)],
)
def test_check_9_a_headshot_is_harder_but_less_so_for_a_specialist(package, action, twentieths):
    position = duel(ann_has={"signature": "headshot", "skill_package": package})
    assert position.hit_chance(f"{action}_enemy_0") == twentieths


@pytest.mark.covers("KS-10")
def test_a_signature_move_has_one_owner_whom_everyone_can_see():
    position = duel(ann_has={"signature": "headshot"}, bob_has={"signature": "headshot"})
    owners = [position[name].signatures for name in position.names]
    assert sorted(owners) == [0, HEADSHOT]
    assert [position.view("Bob").fighters[0].signatures, position.view("Ann").fighters[1].signatures] == owners


@pytest.mark.covers("KS-10")
def test_a_dispute_goes_to_the_higher_d20_and_the_loser_gets_a_rank():
    position = duel()
    position["Ann"].signatures = position["Bob"].signatures = HEADSHOT
    with loaded(9, 9, 3, 4):
        settle_disputes(position.game)
    assert (position["Ann"].signatures, position["Bob"].signatures) == (0, HEADSHOT)
    assert (list(position["Ann"].ranks), list(position["Bob"].ranks)) == ([0, 0, 1, 0], [0] * 4)


@pytest.mark.covers("KS-11", "KS-H9")
@pytest.mark.parametrize(("pools", "usable"), [("suave killer", True), ("mastermind", False)])
def test_giving_is_free_and_using_needs_the_pool(pools, usable):
    position = Street(
        "11.2", [killer("Ann", signature="guns blazing"), killer("Amy", pool_package=pools)], [killer("Bob")]
    )
    position.play(Ann="give_guns_blazing_ally_0")
    assert (position["Ann"].signatures, position["Amy"].signatures) == (0, BLAZING)
    assert "attack_enemy_0" in position.actions("Ann")
    assert ("guns_blazing_enemy_0" in position.actions("Amy")) == usable


@pytest.mark.covers("KS-11", "KS-H9")
@pytest.mark.parametrize(("gear", "can"), [("phone", True), ("knife", False)])
def test_giving_out_of_sight_takes_two_phones(gear, can):
    position = Street(
        OUT_OF_SIGHT, [killer("Ann", "phone", signature="headshot"), killer("Amy", gear)], [killer("Bob")]
    )
    assert ("give_headshot_ally_0" in position.legal("Ann")) == can


def after_a_kill(**ann):
    position = Street("1.22", [killer("Ann", **ann)], [killer("Bob", signature="headshot"), killer("Ben")])
    return position.injure("Bob", chest=1).round(HIT, *FOURTEEN, Ann="attack_enemy_0")


@pytest.mark.covers("KS-12")
@pytest.mark.parametrize(
    ("ann", "signatures"),
    [({"signature": "guns blazing"}, HEADSHOT), ({"signature": "guns blazing", "elite": ["wary"]}, BLAZING | HEADSHOT)],
)
def test_a_killer_claims_a_signature_move_by_giving_something_up(ann, signatures):
    position = after_a_kill(**ann).play(Ann="claim_headshot")
    assert (position["Ann"].signatures, sum(position["Ann"].ranks)) == (signatures, 0)
    assert "headshot_enemy_0" in position.actions("Ann")


@pytest.mark.covers("KS-12", "KS-H9")
def test_a_claim_needs_something_to_give_up_and_lapses_after_a_round():
    assert "claim_headshot" not in after_a_kill().legal("Ann")
    assert "claim_headshot" not in after_a_kill(elite=["wary"]).round().legal("Ann")


@pytest.mark.covers("KS-H12")
def test_an_enemy_sees_the_odds_and_who_spent_but_not_pools_or_orders():
    position = (
        duel(bob=["shotgun"], bob_has={"reflexes": 4}).play(Bob="take_hits_on_legs").round(MISS, Bob="stunt_enemy_0")
    )
    seen, known = position.observe("Ann"), position.view("Ann").fighters[1]
    fields = ("my_hit", "my_damage", "its_hit", "its_damage", "spent")
    assert [seen[f"enemies.0.{field}"] for field in fields] == [55, 14, 65, 17, 1]
    assert (sum(known.points), known.cover) == (0, 0)


@pytest.mark.parametrize(("hp", "order"), [(50, "wait"), (12, "take_hits_on_legs")])
def test_bots_give_up_a_limb_when_a_hit_could_kill(hp, order):
    position = duel().injure("Ann", chest=hp)
    names = position.ruleset.actions.names
    assert max(position.legal("Ann"), key=lambda name: worth(position.view("Ann"), 0, names.index(name))) == order
