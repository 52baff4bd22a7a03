import random
import tomllib

import pytest

from kq_env.handler.accounts import bill
from kq_env.handler.catalogue import CATALOGUE, buy
from kq_env.handler.rosters import roster_text
from kq_env.rulesets.killquest.gear.prices import fighter_price
from kq_env.rulesets.killquest.muster import fighter_faults
from kq_env.rulesets.killquest.roster import FighterEntry, Roster

PLENTY = 10**9


def bought(*purchases, **keys):
    entry = FighterEntry(name="Watson", **keys)
    for purchase in purchases:
        entry = entry and buy(entry, purchase, PLENTY)
    return entry


def spree(seed, steps):
    """Each fighter on the way, as purchases are made at random."""
    rng = random.Random(seed)
    entry = FighterEntry(name="Watson", veteran=seed % 2)
    favourites = rng.sample(list(CATALOGUE), 20)
    for _ in range(steps):
        entry = buy(entry, rng.choice(favourites), PLENTY) or entry
        yield entry


def test_purchases_cost_what_the_book_says():
    entry = bought(*["raise dex"] * 11, "buy .22 pistol", *["load dum-dum"] * 5, "fit scope", "learn weapon")
    assert fighter_price(entry) == 11 * 4000 + 30000 + 30 * 11 + 10000 + 4000
    assert entry.skills == {".22 pistol": 1}


def test_a_purchase_may_take_the_last_cent_but_no_more():
    assert buy(bought(), "buy knife", 5000)
    assert buy(bought(), "buy knife", 4999) is None


@pytest.mark.parametrize(
    "purchases",
    [
        ["raise dex"] * 12,
        ["lower siz"] * 4,
        ["lower siz", "raise siz"],
        ["learn dodge"] * 3,
        ["buy tommy gun"],
        ["buy riot shield"] * 2,
        ["buy explosive grenade"] * 7,
        ["learn weapon"],
        ["buy knife", "fit scope"],
        ["buy uzi", *["fit scope"] * 6],
        ["buy uzi", "load plain", "load teflon"],
        ["buy uzi", "load flare"],
    ],
    ids=lambda purchases: f"{len(purchases)}-{purchases[-1]}",
)
def test_the_last_of_these_is_refused(purchases):
    assert bought(*purchases[:-1])
    assert bought(*purchases) is None


def test_a_veteran_passes_a_recruits_limits_but_cannot_shrink():
    assert fighter_price(bought(*["raise dex"] * 12, *["learn dodge"] * 3, veteran=True)) == (11 + 2 + 3) * 4000
    assert bought("lower siz", veteran=True) is None
    assert bought("raise dex", stats={"dex": 40}, veteran=True) is None


@pytest.mark.parametrize("seed", range(10))
def test_what_is_offered_is_exactly_what_the_ruleset_allows(seed):
    for entry in list(spree(seed, 150))[::15]:
        for name, purchase in CATALOGUE.items():
            after = purchase(entry)
            legal = after is not None and not fighter_faults(FighterEntry(**after.model_dump()))
            assert (buy(entry, name, PLENTY) is not None) == legal, (entry, name)


@pytest.mark.parametrize("seed", range(1, 20, 2))
def test_a_campaign_bills_each_purchase_at_its_price(seed):
    entries = list(spree(seed, 60))
    for before, after in zip(entries[::5], entries[5::5], strict=False):
        assert bill([before], {}, [after]) == (fighter_price(after) - fighter_price(before), {})
    assert bill([], {}, entries[-1:]).cents == fighter_price(entries[-1])


def test_a_written_roster_reads_back_the_same():
    fighters = [list(spree(seed, 80))[-1] for seed in range(12)]
    fighters[0] = fighters[0].model_copy(update={"name": 'Zoë "Z" [x], \\ #1'})
    roster = Roster(name="It's = us", funds=7, fighters=fighters)
    read = Roster.model_validate(tomllib.loads(roster_text(roster)))
    assert roster_text(read) == roster_text(roster)
    assert [(each.name, each.stats, each.skills, list(each.gear)) for each in read.fighters] == [
        (each.name, each.stats, each.skills, list(each.gear)) for each in fighters
    ]
