"""Each ruleset's own invariants, for `invariants.Patrol`."""

from collections.abc import Callable

import numpy as np

from invariants import Array, Law, Patrol
from kq_env.rulesets.killquest import events, items
from kq_env.rulesets.killquest.state import MAX_ITEMS

_KINDS = np.arange(len(items.KINDS))
_GRENADES = (items.EXPLOSIVE, items.SMOKE, items.CS, items.FLARE)
_USED_UP = (*_GRENADES, items.LAW, items.SHIELD, items.FIRST_AID_KIT, items.ROPE, items.STRING, items.TAPE)
_STACKED = (items.LOADER, items.ROUNDS)
_FOUND = (items.KEY, items.TREASURE)
_IS_DURABLE = ~np.isin(_KINDS, (*_USED_UP, *_STACKED))
_IS_BOUGHT = ~np.isin(_KINDS, (*_FOUND, *_STACKED))
_IS_LOADED = np.array([items.is_gun(kind) or kind == items.ROUNDS for kind in _KINDS])


class KillQuestConservation:
    """Every item and bullet, carried or on the floor, is still there after a step, unless an event accounts for it."""

    _before: tuple[Array, Array] | None = None

    def __call__(self, patrol: Patrol) -> None:
        stock, bullets = now = self._census(patrol)
        (had_stock, had_bullets), self._before = self._before or now, now
        games = patrol.engine.games
        told = games["events"][:, : games["event_count"].max()]
        kinds = np.where(np.arange(told.shape[1]) < games["event_count"][:, None], told["kind"], -1)

        def happened(*wanted: int) -> Array:
            return np.logical_or.reduce([(kinds == kind).any(1) for kind in wanted])

        remade = patrol.fresh | happened(events.WHIRLED)
        destroyed = remade | happened(events.EXPLODED, events.EXITED, events.BROKE)
        patrol.require(remade[:, None] | (stock <= had_stock) | ~_IS_BOUGHT, "no item comes from nowhere")
        patrol.require(destroyed[:, None] | (stock >= had_stock) | ~_IS_DURABLE, "no item vanishes")
        spent, fired = had_bullets - bullets, (told["values"][..., 1] * (kinds == events.FIRED)).sum(1)
        patrol.require(remade | (spent >= 0), "no bullet comes from nowhere")
        # A jam cuts a volley short, and shots at a wall or a lock are told otherwise.
        uncounted = destroyed | happened(events.JAMMED, events.BATTERED)
        patrol.require(uncounted | (spent == fired), "the bullets spent are those fired")

    @staticmethod
    def _census(patrol: Patrol) -> tuple[Array, Array]:
        """For each game, how many there are of each kind of item, and how many bullets."""
        games, kits = patrol.engine.games, patrol.fighters["kit"]
        floor = games["loot"]["item"][:, : games["loot_count"].max()]
        places = [
            (kits["items"], np.arange(MAX_ITEMS) < kits["count"][..., None]),
            (floor, np.arange(floor.shape[1]) < games["loot_count"][:, None]),
        ]
        game = np.concatenate([np.nonzero(used)[0] for _, used in places])
        kind, amount, model = (
            np.concatenate([held[field][used] for held, used in places]) for field in ("kind", "amount", "model")
        )
        launchable = (kind == items.M203) & (model != items.NOTHING)
        cells = np.concatenate([game * len(_KINDS) + kind, (game * len(_KINDS) + model)[launchable]])
        stock = np.bincount(cells, minlength=len(games) * len(_KINDS)).reshape(len(games), -1)
        return stock, np.bincount(game, amount * _IS_LOADED[kind], len(games))


class NeverGrows:
    """Something that each fighter can only use up."""

    def __init__(self, what: str, measure: Callable[[Array], Array]) -> None:
        self._what, self._measure = what, measure
        self._before: Array | None = None

    def __call__(self, patrol: Patrol) -> None:
        now = self._measure(patrol.fighters)
        if self._before is not None:
            patrol.require(patrol.fresh[:, None] | (now <= self._before), f"{self._what} never grow")
        self._before = now


def signatures_are_unique(patrol: Patrol) -> None:
    holders = (patrol.fighters["signatures"][..., None] >> np.arange(3) & 1).sum(1)
    patrol.require(holders <= 1, "a Signature Move has one owner at most")


def laws_of(ruleset: str) -> list[Law]:
    """New ones for each patrol, as a law may remember the last step."""
    laws: dict[str, list[Law]] = {
        "killquest": [KillQuestConservation()],
        "vgq": [
            NeverGrows("HP, with those in medkits,", lambda each: each["hp"] + 10 * each["medkits"].astype(int)),
            NeverGrows("thrown weapons", lambda each: each["shots"][..., 2]),
        ],
        "sskiller": [NeverGrows("a ring's charges", lambda each: each["charges"])],
        "killsplosion": [
            signatures_are_unique,
            NeverGrows("Common Sense points", lambda each: each["points"][..., 2]),
            NeverGrows("limbs and Kevlar", lambda each: each["hp"][..., 2:].sum(-1) + each["kevlar"]),
        ],
        "quest": [
            NeverGrows("Health, with that in a potion,", lambda each: each["health"] + 4 * each["potion"]),
            NeverGrows("cuirasses", lambda each: each["cuirass"]),
        ],
    }
    return laws.get(ruleset, [])
